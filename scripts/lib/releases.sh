# shellcheck shell=bash
# The libraries of past releases, built from the git history for the tests of upgrades.
# shellcheck disable=SC2154  # server.sh sets $root and $scratch

# build_release COMMIT DIRECTORY
build_release() (
	enter_build_directory "$2"
	[[ ! -f sku_store.so ]] || return 0
	git -C "$root" archive "$1" | tar -xf -
	make_for "$PG_CONFIG" '-O0 -g0 -w' COPT= sku_store.so
)

# Exports SKU_STORE_RELEASES, a directory with a VERSION.so for each release, unless
# the history lacks one.
provide_releases() {
	local version commit dir

	mkdir "$scratch/releases"
	while read -r version commit; do
		git -C "$root" cat-file -e "$commit" 2>/dev/null || return 0
		dir=$root/build/release$version-$("$PG_CONFIG" | cksum | cut -d' ' -f1)
		build_release "$commit" "$dir"
		cp "$dir/sku_store.so" "$scratch/releases/$version.so"
	done <"$root/test/upgrade/releases"
	give_to_server_user "$scratch/releases"
	export SKU_STORE_RELEASES=$scratch/releases
}
