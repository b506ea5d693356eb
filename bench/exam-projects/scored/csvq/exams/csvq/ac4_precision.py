from common import check_sort

LOW, HIGH = "9007199254740992", "9007199254740993"
check_sort([HIGH, LOW, "95"], ["95", LOW, HIGH])
LOW, HIGH = "1234567890123456.01", "1234567890123456.02"
check_sort([HIGH, LOW, "95"], ["95", LOW, HIGH])
