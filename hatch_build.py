"""pip compiles the modules that it installs, but not those of a checkout. Where Python may not cache them itself,
compiling them would add a third of a second to every command."""

import compileall

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCheckout(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            for package in self.build_config.packages:
                compileall.compile_dir(f"{self.root}/{package}", quiet=2)
