"""`python -m compendium`: the equivalent of `./run` in the current environment, such as conda's.

The package does not include `pipeline`, so this runs the checkout's copy in a new process.
"""

import os
import subprocess
import sys

from compendium.project import IS_INSTALLED, ROOT

if IS_INSTALLED:
    sys.exit("run: building needs a checkout or the source archive; the wheel has neither")

environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "src"), str(ROOT)])}
command = [sys.executable, "-P", "-m", "pipeline", *sys.argv[1:]]
if os.name != "nt":
    os.execve(sys.executable, command, environment)
try:
    sys.exit(subprocess.call(command, env=environment))
except KeyboardInterrupt:
    sys.exit(130)
