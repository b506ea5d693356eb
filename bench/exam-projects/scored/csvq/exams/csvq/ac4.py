from common import check_sort

check_sort([], [])
check_sort(["5"], ["5"])
check_sort(["10", "9", "100", "2"], ["2", "9", "10", "100"])
check_sort(["10", "4.50", "-3", "-20", "0"], ["-20", "-3", "0", "4.50", "10"])
check_sort(["4.5", "4.25", "-0.1", "-0.9"], ["-0.9", "-0.1", "4.25", "4.5"])
check_sort(["010", "9", "007"], ["007", "9", "010"])
check_sort(["pear", "apples", "apple"], ["apple", "apples", "pear"])

# One cell that is not a number makes the whole column text.
check_sort(["9", "10", "x"], ["10", "9", "x"])
check_sort(["9", "", "10"], ["", "10", "9"])
check_sort(["3kg", "9", "10"], ["10", "3kg", "9"])
check_sort(["9", "2.3.4", "10"], ["10", "2.3.4", "9"])
check_sort(["9"] * 2000 + ["10", "x"], ["10"] + ["9"] * 2000 + ["x"])

# Equal rows keep their order.
check_sort(["b", "a", "b", "a"], ["a", "a", "b", "b"])
check_sort(["10", "2", "10", "2"], ["2", "2", "10", "10"])
check_sort(["4.50", "4.5", "4.500", "1"], ["1", "4.50", "4.5", "4.500"])
check_sort(["0", "-0.00", "0.0", "-1"], ["-1", "0", "-0.00", "0.0"])
