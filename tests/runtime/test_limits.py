import pytest

from upsolve.runtime import limits

GB = 10**9
MACHINE = {"proc/meminfo": "MemTotal: 90000000 kB\nMemAvailable:   50000000 kB\n"}
V2 = {"proc/self/cgroup": "0::/pods/job\n"}
V1 = {"proc/self/cgroup": "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n3:cpuset:/\n1:name=systemd:/\n"}
NO_LIMIT_V1 = "9223372036854771712\n"


def system(tmp_path, files):
    for name, content in files.items():
        path = tmp_path / (name if name.startswith("proc") else f"sys/fs/cgroup/{name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    return str(tmp_path)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 51.2 * GB),
        (V2 | {"pods/job/memory.max": "max\n"}, 51.2 * GB),
        (V2 | {"memory.max": f"{2 * GB}\n", "memory.stat": f"anon {GB // 2}\nfile {GB}\n"}, 1.5 * GB),
        (V2 | {"pods/job/memory.max": f"{8 * GB}\n", "pods/memory.max": f"{3 * GB}\n"}, 3 * GB),
        (V2 | {"pods/memory.max": f"{GB}\n", "pods/memory.stat": f"anon {GB}\n"}, 0),
        (V1 | {"memory/memory.limit_in_bytes": NO_LIMIT_V1}, 51.2 * GB),
        (
            V1
            | {
                "memory/memory.limit_in_bytes": f"{4 * GB}\n",
                "memory/memory.stat": f"rss 5\ntotal_rss {GB}\n",
            },
            3 * GB,
        ),
        (
            V1
            | {
                "memory/docker/abc/memory.limit_in_bytes": NO_LIMIT_V1,
                "memory/docker/memory.limit_in_bytes": f"{GB}",
            },
            GB,
        ),
        (
            {
                "proc/self/limits": f"Max address space  {GB}  unlimited  bytes\n",
                "proc/self/status": "VmSize:\t1000 kB",
            },
            GB - 1_024_000,
        ),
        ({"proc/self/limits": "Max address space  unlimited  unlimited  bytes\n"}, 51.2 * GB),
    ],
)
def test_available_memory(tmp_path, files, expected):
    assert limits.available(system(tmp_path, MACHINE | files)) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 0),
        (V2 | {"pods/job/cpu.max": "max 100000\n"}, 0),
        (V2 | {"cpu.max": "150000 100000\n"}, 2),
        (V2 | {"pods/job/cpu.max": "800000 100000\n", "pods/cpu.max": "50000 100000\n"}, 1),
        (V1 | {"cpu,cpuacct/cpu.cfs_quota_us": "-1\n", "cpu,cpuacct/cpu.cfs_period_us": "100000\n"}, 0),
        (
            V1
            | {
                "cpu,cpuacct/docker/cpu.cfs_quota_us": "300000\n",
                "cpu,cpuacct/docker/cpu.cfs_period_us": "100000\n",
            },
            3,
        ),
    ],
)
def test_cpu_quotas(tmp_path, monkeypatch, files, expected):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(64), raising=False)
    assert limits.usable_cores(system(tmp_path, files)) == (expected or 64)
