package dangerous

import (
	"path"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A form says when a call is risky, and which of its arguments choose what it harms.
type form int

const (
	anyArguments form = iota + 1
	firstArgument
	noArgument    // the receiver is the file, and the arguments are content
	withMode      // the first names a file; risky unless the second says that it is only read
	modeFirst     // the same for a method, whose receiver is the file
	oneArgument   // risky with exactly one, unlike others of its name
	wholeModule   // risky where the module itself is used as a value, since any member may then be called
	readsSettings // no risk: it reads the environment
)

// A table holds a language's risky calls. A key is "module.member", a builtin, or ".method" for any receiver.
// It stands for all below it too, but for a whole module.
type table map[string]form

func (t table) with(f form, prefix, names string) table {
	for name := range strings.FieldsSeq(names) {
		t[prefix+name] = f
	}
	return t
}

const systemCalls = "Unlink Unlinkat Rmdir Rename Renameat Renameat2 Truncate Ftruncate Creat Kill Tgkill " +
	"PidfdSendSignal Exec ForkExec StartProcess Syscall Syscall6 RawSyscall RawSyscall6 SyscallN DeleteFile " +
	"RemoveDirectory MoveFile MoveFileEx CreateFile CreateProcess TerminateProcess GenerateConsoleCtrlEvent"

var tables = map[source.Language]table{
	source.Go: table{}.
		with(anyArguments, "os.", "Remove RemoveAll Rename Truncate Chmod Chown Chdir CopyFS StartProcess").
		with(anyArguments, "os.", "Root OpenRoot").
		with(firstArgument, "os.", "WriteFile Create").
		with(withMode, "", "os.OpenFile syscall.Open golang.org/x/sys/unix.Open").
		with(firstArgument, "", "io/ioutil.WriteFile").
		with(anyArguments, "os/exec.", "Command CommandContext Cmd").
		with(anyArguments, "syscall.", systemCalls).
		with(anyArguments, "golang.org/x/sys/unix.", systemCalls).
		with(anyArguments, "golang.org/x/sys/windows.", systemCalls).
		with(anyArguments, "", "golang.org/x/sys/execabs github.com/spf13/afero.Fs github.com/spf13/afero.NewOsFs").
		with(anyArguments, "C.", "remove unlink rmdir rename truncate fopen kill system popen").
		with(anyArguments, ".", "Kill RemoveAll Rename").
		with(firstArgument, ".", "WriteFile").
		with(oneArgument, ".", "Signal").
		with(readsSettings, "os.", "Getenv LookupEnv ExpandEnv UserHomeDir UserCacheDir UserConfigDir"),
	source.Python: table{}.
		with(anyArguments, "os.", "remove unlink rmdir removedirs rename renames replace truncate ftruncate "+
			"chmod chown chdir kill killpg system popen fork forkpty startfile posix_spawn posix_spawnp "+
			"execl execle execlp execlpe execv execve execvp execvpe "+
			"spawnl spawnle spawnlp spawnlpe spawnv spawnve spawnvp spawnvpe").
		with(anyArguments, "shutil.", "rmtree move copy copy2 copyfile copytree chown make_archive unpack_archive").
		with(anyArguments, "subprocess.", "run call check_call check_output Popen getoutput getstatusoutput").
		with(anyArguments, "signal.", "pthread_kill pidfd_send_signal").
		with(anyArguments, "multiprocessing.", "Process Pool get_context").
		with(anyArguments, "", "pty.spawn pty.fork concurrent.futures.ProcessPoolExecutor psutil.Popen "+
			"sh pexpect plumbum send2trash aiofiles.os.remove aiofiles.os.replace").
		with(withMode, "", "open builtins.open io.open io.FileIO os.open codecs.open gzip.open bz2.open lzma.open "+
			"tarfile.open zipfile.ZipFile aiofiles.open").
		with(anyArguments, ".", "unlink rmdir rmtree chmod kill terminate send_signal extractall "+
			"create_subprocess_exec create_subprocess_shell subprocess_exec subprocess_shell").
		with(noArgument, ".", "write_text write_bytes truncate").
		with(oneArgument, ".", "rename replace").
		with(modeFirst, ".", "open").
		with(wholeModule, "", "os shutil subprocess").
		with(readsSettings, "os.", "environ getenv path.expanduser path.expandvars"),
	source.Script: table{}.
		with(anyArguments, "fs.", "rm remove move copy cp truncate ftruncate chmod chown").
		with(anyArguments, "child_process.", "exec fork").
		with(anyArguments, "", "cluster.fork process.chdir execa rimraf del trash shelljs cross-spawn zx "+
			"tree-kill fkill Deno.remove Deno.Command Deno.run Deno.writeTextFile Bun.write Bun.$").
		with(withMode, "fs.", "open openSync").
		with(anyArguments, ".", "kill").
		with(wholeModule, "", "fs child_process").
		with(readsSettings, "", "process.env os.homedir").
		withNode(anyArguments, "fs", "rmSync rmdir rmdirSync unlink unlinkSync rename renameSync truncateSync "+
			"ftruncateSync copyFile copyFileSync cpSync chmodSync chownSync removeSync moveSync copySync "+
			"emptyDir emptyDirSync").
		withNode(firstArgument, "fs", "writeFile writeFileSync appendFile appendFileSync createWriteStream "+
			"outputFile outputFileSync writeJson writeJsonSync outputJson outputJsonSync").
		withNode(anyArguments, "child_process", "execSync execFile execFileSync spawn spawnSync"),
}

// withNode adds members of a module whose names are distinctive enough to count on any receiver.
func (t table) withNode(f form, module, names string) table {
	return t.with(f, module+".", names).with(f, ".", names)
}

// lookUp finds a member of a module, or with no module a builtin. It returns the name for a message.
func (t table) lookUp(module string, names []string) (string, form) {
	module = strings.TrimSuffix(strings.TrimPrefix(module, "node:"), "/promises")
	if module == "fs-extra" || module == "graceful-fs" {
		module = "fs"
	}
	key := module
	for _, name := range names {
		if f := t[key]; f != 0 && f != wholeModule {
			break
		} else if !among(name, "default promises then globalThis") {
			key = strings.TrimPrefix(key+"."+name, ".")
		}
	}
	if strings.HasPrefix(key, ".") { // a relative import, and no method
		return "", 0
	}
	return path.Base(key), t[key]
}

// onlyWrites reports whether it only puts content in a file. What goes into that content is no cause of harm.
func (f form) onlyWrites() bool {
	return f == firstArgument || f == noArgument || f == withMode || f == modeFirst
}

// isRisky reports whether a use of a call of this form is risky.
func (f form) isRisky(x *use) bool {
	args, file := x.arguments(), x.unit.file
	switch f {
	case oneArgument:
		return len(args) == 1 && (file.At(args[0].From+1) != "=" || file.At(args[0].From) == "target")
	case withMode:
		return x.open == 0 || mayWrite(file, args, 1)
	case modeFirst:
		ofModule := len(x.names) == 2 && len(file.bindings[x.root()]) > 0 // as in Image.open(name)
		return !ofModule && x.called && mayWrite(file, args, 0)
	case wholeModule:
		// Of getattr(os, "name"), the string is the use.
		asks := file.At(x.at-1) == "typeof" || among(file.At(x.at-2), "hasattr getattr") && file.isString(x.end+1)
		return !x.called && !asks
	}
	return f != 0 && f != readsSettings
}

// mayWrite reports whether the mode among some arguments is anything but a plain one for reading.
func mayWrite(f *file, args []source.Span, position int) bool {
	for i, arg := range args {
		keyword := keywordOf(f, arg)
		if among(keyword, "mode flags") {
			arg.From += 2
		} else if among(f.At(arg.From), "* ** ...") {
			return true
		} else if keyword != "" || i != position {
			continue
		}
		for at := arg.From; at < arg.To; at++ {
			switch t := f.Tokens[at]; {
			case t.Kind == source.String && position == 0 && len(t.Value()) > len("wb+"): // a name, and no mode
			case t.Kind == source.String && strings.ContainsAny(t.Value(), "wa+{"):
				return true
			case t.Kind == source.String, t.Kind == source.Mark, f.At(at+1) == ".":
			case !among(t.Text, "O_RDONLY O_CLOEXEC O_NOFOLLOW 0"):
				return true
			}
		}
	}
	return false
}

// among reports whether a word is in a list of them with spaces between.
func among(word, list string) bool {
	for from := 0; word != ""; from++ {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		from += at
		if end := from + len(word); (from == 0 || list[from-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
	return false
}
