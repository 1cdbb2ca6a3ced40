import json

import numpy as np

WINDOW = np.array(json.loads("[1, 4, 6, 4, 1]")) / 16
