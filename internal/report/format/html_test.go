package format

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestHTMLCanBeSearchedButQuotesMarkup(t *testing.T) {
	out := render(t, "html", sample())
	contains(t, out, "func Calc(", "default-src 'none'", "score 50%")
	if strings.Contains(out, "<img src=x") || strings.Count(out, "</script>") != 2 {
		t.Error("the source's markup is in the page")
	}
}

func TestPageLeadsFromAFindingToItsSourceByKeyboard(t *testing.T) {
	b := newBrowser(t)
	b.open(sample())
	b.expect(`all("#verdict, #view .badge")`, "fail,survived,uncovered,kills-nothing (note)")
	b.expect(`all("#not-checked li")`, "calc_windows.go not built on linux")
	b.press("jjk" + kb.Enter)
	b.expect(`document.activeElement.parentElement.id`, "line-5")
	b.expect(`all("#line-5 + .inline ins")`, "+  if a >= b {,+  if true {")
	b.expect(`all("#line-3 code")[0].includes("<img src=x")`, "true")
	b.press(kb.Enter + "j" + kb.Enter)
	b.expect(`all(".inline .id")`, "m3")
	b.expect(`(history.back(), "")`, "")
	b.expect(`all("#count")`, "3 findings")
	b.press("5")
	b.expect(`document.activeElement.id`, "not-checked")
}

func TestPageFilters(t *testing.T) {
	b := newBrowser(t)
	b.open(sample())
	b.press("3/twice")
	b.expect(`all("#view .id")`, "m4")
	b.press(kb.Escape + "/testbig")
	b.expect(`all("#view .id")`, "m5")
	b.press(kb.Escape + "/" + kb.Backspace)
	b.do(chromedp.SendKeys("#operator", "bou"))
	b.expect(`all("#view .id")`, "m1,m6")
	b.do(chromedp.SendKeys("#status", "acc"))
	b.expect(`all("#view .id")`, "m6")
	b.press(kb.Escape + "2")
	b.expect(`all(".marks")`, "1 accepted")
	b.press("1")
	b.expect(`all("#view")`, "Nothing matches the filters.")
}

func TestPageHasAMatrixOnlyIfTheReportDoes(t *testing.T) {
	b := newBrowser(t)
	r := sample()
	b.open(r)
	b.press("4")
	// TestBig is the one known killer of m5, but m5 is not marked Sole.
	b.expect(`all("tbody th, tbody .figure")`, "m.TestCalc,2,1,m.TestBig,1,0")
	b.expect(`all("#idle code")`, "m.TestIdle")
	b.expect(`all("#unjudged code")`, "m.TestLater")
	b.press("j" + kb.Enter)
	b.expect(`all(".inline :is(.sole, .id)")`, "sole kill,m3,m7")

	r.Tests = nil
	b.open(r)
	b.expect(`all("#views a")`, "Findings3,Source1,Mutants7")
	b.open(&report.Report{Verdict: report.Unverified, Problems: []string{"red"}})
	b.expect(`all("#verdict, .problem, #views a")`, "unverified,red,Findings0")
}

func TestPageFollowsTheThemeAndFitsAPhone(t *testing.T) {
	const background = `getComputedStyle(document.body).backgroundColor`
	b := newBrowser(t)
	b.prefer("dark")
	b.do(chromedp.EmulateViewport(360, 700))
	b.open(sample())
	b.expect(background, "rgb(20, 23, 28)")
	b.press("t")
	b.expect(background, "rgb(255, 255, 255)")
	for _, view := range "1234" {
		b.press(string(view))
		b.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
	}
}

func TestPageShowsAHostileReportAsText(t *testing.T) {
	b := newBrowser(t)
	for i, s := range attacks {
		b.open(hostile(s, []int{3, -1, 1 << 30}[i%3]))
		for _, view := range "1234" {
			b.press(string(view) + "j" + kb.Enter)
			b.expect(`[window.owned, all("img, b, i").length, document.scripts.length]`, ",0,2")
			b.expect(`/[\x00-\x08\x1b\x7f-\x9f\u202e\u2066]/.test(all("header, main, #filters, #not-checked, footer"))`, "false")
		}
	}
}

func TestPageStaysSmallWithTwentyThousandMutants(t *testing.T) {
	const small = `document.querySelectorAll("*").length < 4000`
	b := newBrowser(t)
	b.open(large())
	for _, view := range []struct{ key, count string }{
		{"1", "5,000 findings"}, {"2", "20,000 mutants in 10 files"}, {"3", "20,000 mutants"}, {"4", "500 tests"},
	} {
		b.press(view.key + "]][")
		b.expect(`all("#count")`, view.count)
		b.expect(small, "true")
	}
	b.press("[j" + kb.Enter)
	b.expect(`all(".inline .pager span")`, "1–10 of 15,000")
	b.expect(small, "true")

	// The last mutant can be found, and j goes on across pages.
	b.press("3/f9.go:2001" + kb.Enter + "j" + kb.Enter)
	b.expect(`all("#line-2001 + .inline .id")`, "000000004e1f")
	b.press("[[[j")
	b.expect(`document.activeElement.parentElement.id`, "line-2001")
}

func BenchmarkPageWithTwentyThousandMutants(b *testing.B) {
	browser := newBrowser(b)
	address := browser.save(large())
	for b.Loop() {
		browser.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
		browser.expect(`all("#count")`, "5,000 findings")
	}
}
