"""The parts of the installer's build that need no Wine. `tools.windows.check` tries the installer itself."""

from PIL import Image

from tools.windows.build import removal_lines, write_icon


def test_the_uninstaller_deletes_only_what_was_installed_and_a_folder_after_its_files(tmp_path):
    (tmp_path / "python/Lib").mkdir(parents=True)
    for name in ("python/Lib/a$b.py", "python/Lib.txt"):
        (tmp_path / name).touch()
    assert list(removal_lines(tmp_path)) == [
        r'Delete "$INSTDIR\python\Lib.txt"',
        r'Delete "$INSTDIR\python\Lib\a$$b.py"',
        r'RMDir /r "$INSTDIR\python\Lib\__pycache__"',
        r'RMDir "$INSTDIR\python\Lib"',
        r'RMDir /r "$INSTDIR\python\__pycache__"',
        r'RMDir "$INSTDIR\python"',
    ]


def test_the_icon_has_the_sizes_that_explorer_shows(tmp_path):
    write_icon(tmp_path / "forestviz.ico")
    with Image.open(tmp_path / "forestviz.ico") as icon:
        assert {(16, 16), (32, 32), (48, 48), (256, 256)} <= icon.info["sizes"]
        assert icon.getpixel((0, 0))[3] == 0
        assert icon.getpixel((128, 56)) == (0x25, 0x63, 0xEB, 255)
