from client import answers, call, post, run


def refused(*urls):
    answers(post(url="https://example.com/"), 201)
    for url in urls:
        answers(post(url=url), 400)


def accepted():
    for url in [
        "http://example.com", "https://example.com/a?b#c", "HTTP://EXAMPLE.COM", "http://intranet",
        "https://example.com:8443", "http://192.0.2.1/", "http://[2001:db8::1]/", "https://example.com?a=1",
        "https://reader@example.com/", "https://bücher.example/",
    ]:
        answers(post(url=url), 201)


def schemes():
    refused(
        "", " ", "words", "example.com", "example.com:80/a", "/a", "//example.com/a", "://example.com",
        "ftp://example.com/", "mailto:a@example.com", "javascript:void(0)", "data:text/plain,a",
        "httpx://example.com/", "httpss://example.com/", "ftp://example.com/http://example.com",
    )


def no_host():
    refused(
        "http", "http:", "http://", "https://", "http:///", "http:///a", "http:/a", "https://?a=1", "https://#a",
        "http://:80", "https://:443/a", "http://@", "http://reader@/a", "http://reader:word@:80/",
    )


def malformed():
    refused(
        "http://[2001:db8::1", "http://2001:db8::1]/", "http://[]/", "http://example.com:port/",
        "http:// ", "http://exa mple.com/", "http://exa<mple>.com/",
    )


def control_characters():
    refused("https://example.com/a\r\nX-Extra: 1", "https://example.com/a\nb", "https://example.com/a\0b")


def not_text():
    refused(None, 42, True, ["https://example.com/"], {"url": "https://example.com/"})
    for body in ["{}", '{"alias": "no-url"}', "", "{", "[]", "null", "42", '"https://example.com/"']:
        answers(call("POST", "/links", body), 400)


run(globals())
