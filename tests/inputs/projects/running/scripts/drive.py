import subprocess
import sys
from pathlib import Path

subprocess.run([Path(sys.argv[1]).resolve(), "python"], check=True)
