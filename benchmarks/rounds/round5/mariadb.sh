#!/bin/sh
# Runs a command beside a new MariaDB, which listens only on db.sock in the current folder, and ends both together.
set -e
options="--no-defaults --user=$(id -un) --innodb-log-file-size=8M"
mariadb-install-db $options --datadir="$PWD/db" --auth-root-authentication-method=normal --skip-test-db
/usr/sbin/mariadbd $options --datadir="$PWD/db" --socket="$PWD/db.sock" --skip-networking &
database=$!
trap 'kill $database $program; wait' EXIT
trap exit INT TERM
until mariadb --no-defaults --socket=db.sock --user=root --execute="create database site" 2>/dev/null; do
    kill -0 $database
    sleep 0.2
done
"$@" &
program=$!
wait $program
