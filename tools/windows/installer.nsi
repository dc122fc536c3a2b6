; The installer. build.py defines VERSION, FILES, REMOVALS, PYTHON_DLL and INSTALLER.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\forestviz"
!define SUFFIX_KEY "Software\Classes\.forestviz"
!define FILE_TYPE "forestviz.project"
!define TYPE_KEY "Software\Classes\${FILE_TYPE}"
!define SHORTCUT "$SMPROGRAMS\forestviz.lnk"
!define ICON "$INSTDIR\forestviz.ico"
!define PYTHONW "$INSTDIR\python\pythonw.exe"
!define START '"$INSTDIR\start.pyw"'
!define FIRST_WINDOWS_BUILD 17763  ; Windows 10 version 1809, which Qt needs.

Name "forestviz"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\forestviz"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
BrandingText "forestviz ${VERSION}"

!define MUI_ICON "${FILES}/forestviz.ico"
!define MUI_UNICON "${FILES}/forestviz.ico"
!define MUI_WELCOMEPAGE_TEXT "$(WELCOME)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION OpenWindow
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(FILES_STAY)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro Text NAME ENGLISH CHINESE
  LangString ${NAME} ${LANG_ENGLISH} "${ENGLISH}"
  LangString ${NAME} ${LANG_SIMPCHINESE} "${CHINESE}"
!macroend
!insertmacro Text WELCOME \
  "This installs forestviz ${VERSION} for you alone, and replaces any earlier version. It takes a few minutes.$\n$\nIt adds forestviz to the Start menu, and adds the forestviz command to your Path." \
  "即将为当前用户安装 forestviz ${VERSION}，并替换已安装的旧版本。安装需要几分钟。$\n$\nforestviz 会加入“开始”菜单，forestviz 命令会加入你的 Path。"
!insertmacro Text OLD_WINDOWS \
  "forestviz needs Windows 10 version 1809 or later." "forestviz 需要 Windows 10 1809 或更高版本。"
!insertmacro Text STILL_OPEN \
  "forestviz is still running. Close it, and then try again." "forestviz 仍在运行。请先关闭它，然后重试。"
!insertmacro Text REMOVING "Removing the earlier version…" "正在删除旧版本…"
!insertmacro Text COPYING "Copying files…" "正在复制文件…"
!insertmacro Text COMPILING "Compiling forestviz. This takes a few minutes…" "正在编译 forestviz，需要几分钟…"
!insertmacro Text NOT_COMPILED \
  "Compiling did not finish. forestviz will try again when it starts." "编译未完成。forestviz 启动时会再试一次。"
!insertmacro Text PROJECT "forestviz project" "forestviz 项目"
!insertmacro Text FILES_STAY \
  "forestviz will be removed. Your projects, tables and preferences will stay." \
  "即将卸载 forestviz。你的项目、表格和偏好设置都会保留。"

; Leaves the exit code in $0.
!macro RunStep STEP
  nsExec::Exec '"$INSTDIR\python\python.exe" "$INSTDIR\setup_steps.py" ${STEP}'
  Pop $0
!macroend

; Windows lets nobody write to a library that a program has loaded.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "$INSTDIR\python\${PYTHON_DLL}"
    ClearErrors
    FileOpen $0 "$INSTDIR\python\${PYTHON_DLL}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(STILL_OPEN)" /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; So that Explorer sees the file type and the Path without a restart.
!macro AnnounceChanges
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"  ; SHCNE_ASSOCCHANGED
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Function .onInit
  ${IfNot} ${AtLeastBuild} ${FIRST_WINDOWS_BUILD}
    MessageBox MB_ICONSTOP "$(OLD_WINDOWS)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function OpenWindow
  ExecShell "" "${SHORTCUT}"
FunctionEnd

Section
  !insertmacro WaitUntilClosed
  ReadRegStr $1 HKCU "${UNINSTALL_KEY}" InstallLocation
  ${If} $1 != ""
  ${AndIf} ${FileExists} "$1\uninstall.exe"
    DetailPrint "$(REMOVING)"
    ExecWait '"$1\uninstall.exe" /S _?=$1' $0  ; With _?= it runs in place, and so can be waited for.
    ${If} $0 != 0
      Abort "$(STILL_OPEN)"
    ${EndIf}
    Delete "$1\uninstall.exe"
    RMDir $1
  ${EndIf}

  ; The uninstaller comes first, so that an install that stops halfway can be removed too.
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "forestviz"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
  DetailPrint "$(COPYING)"
  SetDetailsPrint none  ; Showing thousands of names would take longer than copying the files.
  File /r "${FILES}/*"
  SetDetailsPrint both

  DetailPrint "$(COMPILING)"
  !insertmacro RunStep compile_bytecode
  !insertmacro RunStep compile_kernels
  ${If} $0 != 0
    DetailPrint "$(NOT_COMPILED)"
  ${EndIf}

  SetOutPath $DOCUMENTS  ; The shortcut starts here, and so does the first file dialog.
  CreateShortcut "${SHORTCUT}" "${PYTHONW}" '${START}' "${ICON}"
  WriteRegStr HKCU "${SUFFIX_KEY}" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${TYPE_KEY}" "" "$(PROJECT)"
  WriteRegStr HKCU "${TYPE_KEY}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "${TYPE_KEY}\shell\open" FriendlyAppName "forestviz"
  WriteRegStr HKCU "${TYPE_KEY}\shell\open\command" "" '"${PYTHONW}" ${START} "%1"'
  !insertmacro RunStep add_to_path
  !insertmacro AnnounceChanges
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  !insertmacro RunStep delete_kernels
  !insertmacro RunStep remove_from_path
  SetDetailsPrint none
  !include "${REMOVALS}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR

  Delete "${SHORTCUT}"
  ReadRegStr $0 HKCU "${SUFFIX_KEY}" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegKey HKCU "${SUFFIX_KEY}"
  ${EndIf}
  DeleteRegKey HKCU "${TYPE_KEY}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro AnnounceChanges
SectionEnd
