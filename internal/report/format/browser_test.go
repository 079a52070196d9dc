package format

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// A browser is headless Chromium. The test fails if a page throws, logs an error or asks for anything.
type browser struct {
	testing.TB
	ctx context.Context
}

func newBrowser(t testing.TB) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(need(t, "chromium", "chromium-browser", "google-chrome")), chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true))
	ctx, stopClock := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stopProgram := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)

	var mu sync.Mutex
	var complaints []string
	t.Cleanup(func() {
		closeTab()
		stopProgram()
		stopClock()
		mu.Lock()
		defer mu.Unlock()
		for _, complaint := range complaints {
			t.Error(complaint)
		}
	})
	err := chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, e.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			if e.Entry.Level == "error" {
				complaints = append(complaints, e.Entry.Text)
			}
		case *network.EventRequestWillBeSent:
			if !strings.HasSuffix(e.Request.URL, "/report.html") {
				complaints = append(complaints, "the page asked for "+e.Request.URL)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return browser{t, ctx}
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

// save writes a report as HTML, and returns its address.
func (b browser) save(r *report.Report) string {
	path := filepath.Join(b.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(render(b, "html", r)), 0o644); err != nil {
		b.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

func (b browser) open(r *report.Report) { b.do(chromedp.Navigate(b.save(r))) }

// press types keys, and lets the page follow a link after each.
func (b browser) press(keys string) {
	b.Helper()
	for _, key := range keys {
		// A keyDown with text is what a keyboard sends. chromedp.KeyEvent sends the text apart, past preventDefault.
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, *event); err != nil {
				b.Fatal(err)
			}
		}
		b.expect(`shownFor === location.hash`, "true")
	}
}

func (b browser) prefer(scheme string) {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.Fatal(err)
	}
}

// expect waits until a JavaScript expression, as a string, is want. In it, all(selector) gives the text of each match.
func (b browser) expect(expression, want string) {
	b.Helper()
	script := `{ const all = (s) => [...document.querySelectorAll(s)].map((e) => e.textContent); String(` +
		expression + `) }`
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script))
		if err == nil && got == want {
			return
		}
		if err != nil || time.Now().After(deadline) {
			b.Fatalf("%s is %q, want %q: %v", expression, got, want, err)
		}
	}
}
