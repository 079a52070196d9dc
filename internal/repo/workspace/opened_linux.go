package workspace

import "golang.org/x/sys/unix"

// Opened returns those of the files that any process opens while a function
// runs. If known is false, the system does not tell.
func Opened(files []string, during func()) (opened []string, known bool) {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		during()
		return nil, false
	}
	w := &watcher{fd: fd, dirs: map[int32]string{}, buffer: make([]byte, 64<<10)}
	defer w.close()
	for _, file := range files {
		if id, err := unix.InotifyAddWatch(fd, file, unix.IN_OPEN|unix.IN_ONESHOT); err == nil {
			w.dirs[int32(id)] = file
		}
	}
	during()
	for event := range w.events() {
		if event.Mask&unix.IN_OPEN != 0 {
			opened = append(opened, w.dirs[event.Wd])
		}
	}
	return opened, true
}
