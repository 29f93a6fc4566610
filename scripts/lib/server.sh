# shellcheck shell=bash
# A private copy of PostgreSQL with the extension in it, and a throwaway server.
#
# Sourcing this file makes the directory $scratch.  When the script ends, the
# servers in it are stopped and it is removed.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
PG_CONFIG=${PG_CONFIG:-pg_config}
cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# PostgreSQL refuses to run as root.
as_server_user() {
	if ((EUID == 0)); then
		HOME=$scratch USER=nobody LOGNAME=nobody \
			setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"
	else
		"$@"
	fi
}

give_to_server_user() {
	if ((EUID == 0)); then
		chown -hR nobody: "$@"
	fi
}

# Runs a command, showing its output only if it fails.
quietly() {
	local output
	output=$("$@" 2>&1) || {
		echo "$output" >&2
		return 1
	}
}

# Makes the directory and enters it, once no other build is in it.  For a subshell.
enter_build_directory() {
	mkdir -p "$1"
	cd "$1" || exit
	exec 9>lock
	if command -v flock >/dev/null; then
		flock 9
	fi
}

# make_for PG_CONFIG FLAGS ARGUMENT...
make_for() {
	local pg_config=$1 flags=$2 cc cflags
	shift 2

	# A binary distribution may name a compiler that only its builder had, with a
	# warning that ours does not know and a header that glibc has dropped.
	cc=$("$pg_config" --cc)
	cflags=$("$pg_config" --cflags)
	if ! command -v "${cc%% *}" >/dev/null; then
		cc=cc cflags=${cflags/-Wmissing-variable-declarations/}
		[[ $OSTYPE != linux* ]] || touch -r Makefile xlocale.h
	fi
	MAKEFLAGS='' make -s -j"$cores" PG_CONFIG="$pg_config" CC="$cc" \
		CFLAGS="$cflags $flags" "$@" >&2
}

# build_into PG_CONFIG DESTDIR
#
# Each installation and set of flags has its own directory of objects.  It holds
# links to the sources: with VPATH, make would reuse objects of a plain "make".
build_into() (
	local pg_config=$1 destdir=$2 key
	local flags="${COPT:-} ${SKU_STORE_SANITIZE:+$sanitizer_flags}"

	key=$({ "$pg_config" && echo "$flags" && cat "$root/Makefile"; } | cksum)
	enter_build_directory "$root/build/pg$(major_version "$pg_config")-${key%% *}"
	find . \( -type l -o -name 'sku_store--*.sql' -o -name '*.so' \) -delete
	(cd "$root" && find Makefile sku_store.control scripts/make_upgrade.pl sql/*/*.sql src \
		-type f \( ! -path 'src/*' -o -name '*.[ch]' \)) |
		ROOT=$root perl -MFile::Basename -MFile::Path -nle \
			'mkpath dirname $_; symlink "$ENV{ROOT}/$_", $_ or die "$_: $!\n"'
	make_for "$pg_config" "$flags" install DESTDIR="$destdir"
)

major_version() {
	"$1" --version | sed 's/^PostgreSQL \([0-9]*\).*/\1/'
}

# private_install PG_CONFIG NAME: sets $bindir to the copy's programs.
#
# PostgreSQL finds its files relative to its programs, so a copy that keeps their
# paths under one prefix works as it is.
private_install() {
	local prefix=$scratch/$2 pg_config source option dir

	pg_config=$(command -v "$1") || die "$1 not found; set PG_CONFIG"
	[[ $pg_config == /* ]] || pg_config=$PWD/$pg_config
	source=$("$pg_config" --bindir)
	[[ -x $source/postgres ]] || die "no PostgreSQL server in $source"
	bindir=$prefix$source
	mkdir -p "$bindir"
	cp -p "$source"/{postgres,psql,pg*,*db,*user} "$bindir"
	for option in --pkglibdir --sharedir; do
		dir=$("$pg_config" $option)
		mkdir -p "$prefix$dir"
		# Most of the files are the JIT's bitcode, manuals and translations.
		find "$dir/." -mindepth 1 -maxdepth 1 ! -name bitcode ! -name man ! -name locale \
			-exec sh -c 'cp -RPp "$@" "$0"' "$prefix$dir" {} +
	done
	if [[ $("$bindir/pg_config" --sharedir) != *"$2$dir" ]]; then
		relocate_programs "${source%/*}" "$prefix"
	fi
	if [[ ${SKU_STORE_OVERLAY:-} ]]; then
		cp -RPp "$SKU_STORE_OVERLAY/." "$prefix"
	fi
	build_into "$pg_config" "$prefix"
	if [[ ${SKU_STORE_SANITIZE:-} ]]; then
		preload_sanitizer
	fi
	give_to_server_user "$prefix"
}

# relocate_programs DIRECTORY PREFIX
#
# conda's programs only look where conda put them.  It wrote that directory over a
# long placeholder, which leaves room in the copies to put a prefix before it.
relocate_programs() {
	OLD=$1 PREFIX=$2 perl -0777 -pi -e '
		my $room = length($ENV{PREFIX}) + 1;
		s{(?<=\0)(\Q$ENV{OLD}\E/[^\0]*)\0{$room}}{$ENV{PREFIX}$1\0}g' \
		"$bindir"/{postgres,initdb,pg_config}
}

sanitizer_flags='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all'

# The server itself is not instrumented, so it must load the runtime first.
preload_sanitizer() {
	# Started lazily, inside another library's call to gettext, it deadlocks.
	echo 'int start_first;' |
		cc -x c -shared -fPIC -fsanitize=address -Wl,-z,initfirst -o "$bindir/first.so" -
	mv "$bindir/postgres" "$bindir/postgres.real"
	cat >"$bindir/postgres" <<-END
		#!/usr/bin/env bash
		export LD_PRELOAD=$(cc -print-file-name=libasan.so):$bindir/first.so
		export ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=0:abort_on_error=1
		export UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1
		# "pg_ctl restart" runs the program that the server believes it is.
		exec -a "$bindir/postgres" "$bindir/postgres.real" "\$@"
	END
	chmod 755 "$bindir/postgres"
}

# Prints what the servers' logs say of crashes, and fails if there was none.  A test
# that kills its server (signal 9) and goes on could otherwise overlook one.
crash_reports() {
	find "$scratch" -name '*.log' -type f -exec cat {} + |
		grep -aE -A20 ': runtime error: |ERROR: AddressSanitizer|by signal (4|6|7|8|11):'
}

# Installs the extension into a copy of $PG_CONFIG's PostgreSQL, and puts that on PATH.
use_private_install() {
	local name

	for name in $(compgen -e PG); do
		[[ $name == PG_* ]] || unset "$name"
	done
	private_install "$PG_CONFIG" install
	export PATH=$bindir:$PATH
}

# init_cluster DIRECTORY OPTION...
init_cluster() (
	cd "$scratch" || exit
	quietly as_server_user initdb -A trust -E UTF8 --no-locale --no-sync -D "$@"
)

# Starts the cluster in the directory with only a socket there, and points PG* at it.
start_cluster() {
	export PGHOST=$1 PGPORT=5432 PGUSER=postgres PGDATABASE=postgres
	export SKU_STORE_SERVER_LOG=$1.log
	cat >>"$1/postgresql.conf" <<-END
		listen_addresses = ''
		unix_socket_directories = '$1'
		fsync = off
		${SKU_STORE_SETTINGS:-}
	END
	(cd "$scratch" && quietly as_server_user pg_ctl start -D "$1" -l "$1.log") || {
		cat "$1.log" >&2
		exit 1
	}
}

start_server() {
	use_private_install
	init_cluster "$scratch/server" -U postgres
	start_cluster "$scratch/server"
}

clean_up() {
	local status=$? pid_file

	cd "$scratch" || exit
	while read -r pid_file; do
		as_server_user pg_ctl stop -s -m immediate -D "${pid_file%/*}" 2>/dev/null || :
	done < <(find . -name postmaster.pid)
	cd / && rm -rf "$scratch"
	exit "$status"
}

# Not $TMPDIR for root: the server's user may be unable to enter it.
if ((EUID == 0)); then
	export TMPDIR=/tmp
fi
scratch=$(mktemp -d "${TMPDIR:-/tmp}/sku_store.XXXXXX")
trap clean_up EXIT
trap 'exit 130' INT TERM HUP
give_to_server_user "$scratch"
