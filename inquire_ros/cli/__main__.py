from inquire_ros.cli.main import main

main()
