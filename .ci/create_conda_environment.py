"""Install conda-forge packages on a machine without conda. Arguments: PREFIX SPEC...

This runs on the distribution's Python, which may be as old as 3.11.
"""

import asyncio
import sys

import rattler


async def create_environment(prefix: str, specs: list[str]) -> None:
    virtual_packages = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=virtual_packages)
    await rattler.install(records, prefix, show_progress=False)


asyncio.run(create_environment(sys.argv[1], sys.argv[2:]))
