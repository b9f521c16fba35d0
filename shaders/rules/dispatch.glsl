// How work is cut up. OpenGL promises only 65,535 groups in a row.
CONST int kGroupSize = 256;
CONST int kGroupsInRow = 32768;

CONST int kScanRun = 16;      // entries for each invocation of a scan
CONST int kKeysEach = 16;     // likewise for a histogram
CONST int kStripRows = 32;    // cells for each invocation of a sum
