// Wrong: it misses occurrences that overlap.
#include <algorithm>
#include <cstdio>
#include <cstring>
using namespace std;

char text[1000], pattern[1000];

int main() {
    scanf("%s %s", text, pattern);
    int count = 0;
    for (char* at = text; (at = strstr(at, pattern)); at += strlen(pattern)) count++;
    printf("%d\n", count);
}
