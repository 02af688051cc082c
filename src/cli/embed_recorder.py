"""Write the recorder as C: embed_recorder.py OUTPUT RECORDER"""

import sys
from pathlib import Path

output, recorder = map(Path, sys.argv[1:])
numbers = ",".join(map(str, recorder.read_bytes()))
output.write_text(f'#include "cli/recording.h"\nconst char pl_recorder_source[] = {{{numbers},0}};\n', encoding="ascii")
