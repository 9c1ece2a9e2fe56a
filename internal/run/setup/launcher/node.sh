#!/bin/sh
# playwright-go starts Node.js twice, the first time only to ask for the
# driver's version. A shell answers that in a millisecond.
if [ "$2" = --version ]; then
	echo "Version 1.64.1"
	exit
fi
# The driver talks only to a browser on this machine. Options meant for the
# user's own programs could break it, and with extra certificates Node.js
# parses its whole store before it runs a line.
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS
exec "${BROWSERPROOF_NODE:-node}" "$@"
