from otio_shots.cli import main

if __name__ == "__main__":
    main(prog_name="otio-shots")
