package flake

import (
	"math"
	"strconv"
)

// significance is one less the confidence.
const significance = 0.05

// Bound returns the failure rate at which so many passes in a row would have a
// chance of 5%: the exact one-sided 95% bound, as of Clopper and Pearson.
func Bound(passes int) float64 { return -math.Expm1(math.Log(significance) / float64(passes)) }

// RunsFor returns the least number of passes whose bound is no more than a rate.
func RunsFor(rate float64) float64 { return math.Ceil(math.Log(significance)/math.Log1p(-rate) - 1e-9) }

// percent rounds up to two digits, so that it never claims too much.
func percent(rate float64) string {
	scale := math.Pow(10, 1-math.Floor(math.Log10(rate*100)))
	return strconv.FormatFloat(math.Ceil(rate*100*scale-1e-9)/scale, 'f', -1, 64) + "%"
}
