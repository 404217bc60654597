from upsolve.cli import main

main()
