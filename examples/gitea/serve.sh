#!/bin/sh
# Serves an empty Gitea with the suite's two users, from a folder that goes when it ends.
set -eu
GITEA_WORK_DIR=$(mktemp -d)
export GITEA_WORK_DIR
trap 'rm -rf "$GITEA_WORK_DIR"' EXIT
trap 'exit 0' INT TERM

mkdir -p "$GITEA_WORK_DIR/custom/conf"
cat >"$GITEA_WORK_DIR/custom/conf/app.ini" <<END
[server]
HTTP_ADDR = 127.0.0.1
ROOT_URL = http://127.0.0.1:3000/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
END

add_user() {
	gitea admin user create --must-change-password=false --username "$1" --password "$2" --email "$1@example.test"
}
gitea migrate
add_user owner "$OWNER_PASSWORD"
add_user reporter "$REPORTER_PASSWORD"
gitea web
