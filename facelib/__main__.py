from facelib.cli import main

main()
