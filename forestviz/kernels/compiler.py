"""numba's compiler, made to optimise each kernel once, and to leave out what a constant flag turns off.

By itself numba optimises every function, and turns it into machine code, before it links that function into
its caller. The builder's calls are seven deep, so most of that work would be done seven times.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core import ir, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.ir_utils import build_definitions

from forestviz.kernels.by_address import Address

_MANY_PARTS = 30


class _KernelLibrary(JITCodeLibrary):
    """The code of a kernel, into which all its parts are linked."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._entry_points = {each.name for each in self._final_module.functions if not each.is_declaration}
        # numba's own helpers come last, because one is linked only if something calls it by then.
        below = self._libraries_below({})
        self._linking_libraries = sorted(below, key=lambda each: not isinstance(each, _PartLibrary))
        super().finalize()

    def _libraries_below(self, found: dict[Any, None]) -> dict[Any, None]:
        for library in self._linking_libraries:
            if library not in found and isinstance(library, _PartLibrary):
                library._libraries_below(found)
            found[library] = None
        return found

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.name not in self._entry_points:
                function.linkage = llvm.Linkage.internal  # So it is dropped once it has been inlined.
        options = llvm.create_pipeline_tuning_options()
        options.speed_level, options.slp_vectorization = 3, False
        # Unrolling would double the builder's time here, to make it 3% faster.
        options.loop_unrolling = len(self._linking_libraries) < _MANY_PARTS
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class _PartLibrary(_KernelLibrary):
    """The code of one part, as it was written. It never runs by itself."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        return self._final_module

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        return self

    def set_env(self, name: str, environment: Any) -> None:
        """Only machine code has one."""


@register_pass(mutates_CFG=False, analysis_only=False)
class _FoldConstants(FunctionPass):
    """Write an argument's constant fields into the function, so that the branches they rule out can go."""

    _name = "forestviz_fold_constants"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        arguments = zip(function.arg_names, state.args, strict=True)
        constants = {name: kind.constants for name, kind in arguments if isinstance(kind, Address)}
        for block in function.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                read = assignment.value
                is_field = isinstance(read, ir.Expr) and read.op == "getattr"
                if is_field and read.attr in (known := constants.get(read.value.name, {})):
                    assignment.value = ir.Const(known[read.attr], read.loc)
        function._definitions = build_definitions(function.blocks)
        return True


# numba's other passes are for what kernels do not use, such as closures and `with`.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    _FoldConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class KernelCompiler(CompilerBase):
    library_kind = _KernelLibrary

    def define_pipelines(self) -> list[PassManager]:
        state = self.state
        state.library = self.library_kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        manager = PassManager("kernel")
        for each in _PASSES:
            manager.add_pass(each)
        manager.finalize()
        return [manager]


class PartCompiler(KernelCompiler):
    library_kind = _PartLibrary
