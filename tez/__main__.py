from tez.cli import main

main(prog_name="tez")
