from common import check_sort

# "nan" is not a number, though Python's float() takes it: these are text.
check_sort(["9", "nan", "10", "2"], ["10", "2", "9", "nan"])
check_sort(["Nan", "Inf"], ["Inf", "Nan"])
