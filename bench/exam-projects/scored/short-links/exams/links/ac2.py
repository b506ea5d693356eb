from api import PAGE, create, post, send, status


def scheme_and_host():
    for url in [
        "http://example.com",
        "HTTPS://example.com:8443?q=1",
        "http://intranet/news",
        "http://192.0.2.1/",
        "http://[2001:db8::1]:8080/",
        "https://reader@example.com/",
    ]:
        create(url)
    status(400, *[post(url=url) for url in [
        "", "example.com/page", "/page", "//example.com/page",
        "ftp://example.com/file", "httpx://example.com", "mailto:news@example.com", "javascript:void(0)",
        "http://", "https:///page", "http:example.com", "https:/example.com",
        "http://?q=1", "http://#top", "http://:8080/page", "https://reader@/page",
    ]])


def malformed_url():
    create()
    status(400, *[post(url=url) for url in [
        "http://[2001:db8::1/page",
        "https://example.com:port/",
        "https:// /page",
        "https://exa mple.com/",
        "https://example.com/one\r\nhttps://example.com/two",
    ]])


def no_url():
    status(
        400,
        post(),
        post(alias="no-url"),
        *[post(url=url) for url in [None, 42, True, [PAGE], {"href": PAGE}]],
        *[send("POST", "/links", body) for body in ["", '{"url": ', "[]", "null", f'"{PAGE}"']],
    )
    create()
