"""The header of an e-mail or a Usenet post."""

import re

# Two or more lines such as "Subject: Wheat", each perhaps going on in an indented one
_HEADER = re.compile(r"(?:From \S+ .*\n)?((?:[A-Za-z][\w-]*+:.*+\n(?:[ \t]++\S.*+\n)*+){2,}+)")
_FIELD = re.compile(r"([\w-]+):(.*(?:\n[ \t].*)*)")
_REPLY = re.compile(r"^(?:(?:re|fwd?|回复|转发)[:：] *)+", re.IGNORECASE)


def split_header(text: str) -> tuple[dict[str, str], str]:
    """The title, keywords, summary and date that a header states, and the message.

    The other fields are dropped: `Newsgroups` and `Xref` name the class of a post.
    """
    header = _HEADER.match(text)
    fields = {
        name.lower(): " ".join(value.split()) for name, value in _FIELD.findall(header[1] if header else "")
    }
    if not (header and "subject" in fields and fields.keys() & {"from", "newsgroups", "message-id"}):
        return {}, text
    stated = {name: fields.get(name, "") for name in ("keywords", "summary", "date")}
    return {**stated, "title": _REPLY.sub("", fields["subject"])}, text[header.end() :]
