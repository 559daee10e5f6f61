"""What the tests read from a report's page, and do in it."""

# A script takes the file, since Playwright's downloads need its own build of Firefox.
DOWNLOAD = """async (id) => {
    let file;
    const [create, click] = [URL.createObjectURL, HTMLAnchorElement.prototype.click];
    URL.createObjectURL = (blob) => create((file = blob));
    HTMLAnchorElement.prototype.click = () => {};
    document.getElementById(id).click();
    [URL.createObjectURL, HTMLAnchorElement.prototype.click] = [create, click];
    return new TextDecoder("utf-8", {ignoreBOM: true}).decode(await file.arrayBuffer());
}"""
SELECT = """(element, words) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(words));
    const [node, start] = [walker.currentNode, walker.currentNode.data.indexOf(words)];
    getSelection().setBaseAndExtent(node, start, node, start + words.length);
}"""


def quotations(page):
    return page.locator("#list blockquote").all_text_contents()


def speakers(page):
    rows = page.locator("#speakers tr").all()
    return [tuple(row.locator("th, td").all_text_contents()) for row in rows]


def select(page, selector, words):
    page.locator(selector).first.evaluate(SELECT, words)


def downloaded(page, kind):
    return page.evaluate(DOWNLOAD, f"download-{kind}")
