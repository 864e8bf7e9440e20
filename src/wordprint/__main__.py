from wordprint.cli.main import main

raise SystemExit(main())
