from mossa.cli import main

main(prog_name="mossa")
