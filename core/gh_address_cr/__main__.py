from gh_address_cr.cli.root import main

main()
