package proc

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAMemoryWatchKeepsThePeakAndEndsARunOverItsLimit(t *testing.T) {
	for name, c := range map[string]struct {
		readings []memoryReading
		want     memoryReading
		ends     int
	}{
		"no reading":       {},
		"within the limit": {readings: []memoryReading{{bytes: 5}, {bytes: 9}, {}}, want: memoryReading{bytes: 9}},
		"over the limit": {
			readings: []memoryReading{{bytes: 5}, {bytes: 20, over: true}, {bytes: 30, over: true}},
			want:     memoryReading{bytes: 20, over: true}, ends: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				next, ends := 0, 0
				read := func() memoryReading { next++; return c.readings[next-1] }
				stop := watchMemory(time.Second, read, func() { ends++ })
				time.Sleep(time.Duration(len(c.readings))*time.Second + time.Millisecond)
				if got := stop(); got != c.want || ends != c.ends {
					t.Errorf("got %+v after %d ends, want %+v after %d", got, ends, c.want, c.ends)
				}
			})
		})
	}
}
