import sys

from forestviz.cli import main

sys.exit(main())
