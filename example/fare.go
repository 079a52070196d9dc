package fare

func Fare(age, full int) int {
	if age < 12 {
		return full / 2
	}
	return full
}

func Return(single int) int { return single * 2 }
