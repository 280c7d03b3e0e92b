from citevault.cli import main

main()
