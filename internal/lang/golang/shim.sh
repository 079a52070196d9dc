# Passes all on to the next go on PATH. To "go test" it adds -count=1, and an overlay with which package testing counts.
# Its variables have long names, because setting one that is exported would change it for the tests.

PATH=:$PATH:
while case $PATH in *":$plumbline_here:"*) true ;; *) false ;; esac do
	PATH=${PATH%%":$plumbline_here:"*}:${PATH#*":$plumbline_here:"}
done
PATH=${PATH#:}
PATH=${PATH%:}
unset _

case $1:$2:$3 in
test:-C:* | -C:*:test)
	[ "$1" = test ] && plumbline_dir=$3 || plumbline_dir=$2
	shift 3 ;;
test:-C=*)
	plumbline_dir=${2#-C=}
	shift 2 ;;
-C=*:test:*)
	plumbline_dir=${1#-C=}
	shift 2 ;;
test:*)
	plumbline_dir=.
	shift ;;
*) exec go "$@" ;;
esac

plumbline_flags=$(go env -C "$plumbline_dir" GOFLAGS 2>/dev/null) || {
	[ "$plumbline_dir" = . ] || set -- -C "$plumbline_dir" "$@"
	exec go test "$@"
}
plumbline_count=-count=1 plumbline_idle=
for plumbline_word in $plumbline_flags "$@"; do
	case ${plumbline_word%%=*} in
	-count | --count) plumbline_count= ;;
	-c | -n | -h | -help | --help | -list | --list) plumbline_idle=yes plumbline_count= plumbline_goroot= ;;
	# The hooks would not see what these run.
	-bench | --bench | -test.bench | -fuzz | --fuzz | -exec | --exec | -overlay | --overlay | -toolexec | --toolexec) plumbline_goroot= ;;
	esac
done
if [ -n "$plumbline_goroot" ] && [ "$(go env -C "$plumbline_dir" GOROOT)" = "$plumbline_goroot" ]; then
	set -- "-overlay=$plumbline_overlay" "$@"
	export PLUMBLINE_COUNTS="$plumbline_counts"
	[ "$plumbline_linked" = "$plumbline_goroot" ] || export GOROOT="$plumbline_linked" PATH="$plumbline_linked/bin:$PATH"
elif [ -z "$plumbline_idle" ]; then
	echo around >>"$plumbline_counts"
fi
exec go test -C "$plumbline_dir" $plumbline_count "$@"
