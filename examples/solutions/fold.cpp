// A right solution to fold, as TopCoder's class: the intervals of rows, times those of columns.
#include <string>
#include <vector>
using namespace std;

class BoardFoldingDiv2 {
    vector<string> lines;
    vector<vector<bool>> seen;

    bool mirrored(int crease, int reach) {
        for (int step = 0; step < reach; step++)
            if (lines[crease - 1 - step] != lines[crease + step]) return false;
        return true;
    }

    int visit(int low, int high) {
        if (seen[low][high]) return 0;
        seen[low][high] = true;
        int count = 1;
        for (int crease = low + 1; crease < high; crease++) {
            int before = crease - low, after = high - crease;
            if (before <= after && mirrored(crease, before)) count += visit(crease, high);
            if (after <= before && mirrored(crease, after)) count += visit(low, crease);
        }
        return count;
    }

    int intervals(vector<string> given) {
        lines = given;
        seen.assign(lines.size() + 1, vector<bool>(lines.size() + 1));
        return visit(0, lines.size());
    }

public:
    int howMany(vector<string> paper) {
        vector<string> columns(paper[0].size());
        for (string row : paper)
            for (size_t at = 0; at < row.size(); at++) columns[at] += row[at];
        int count = intervals(paper) * intervals(columns);
        return count;
    }
};
