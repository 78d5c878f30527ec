"""Checks `lockbench serve demo` with OpenAI's own client, which also validates the form of each chat reply.

Paste the `export` line that the server prints.
"""

import os

import openai

MESSAGES = [{"role": "user", "content": "What is the capital of France?"}]
SAMPLING = {"temperature": 2, "top_p": 0.99, "seed": 7, "n": 3, "max_tokens": 12}


def check_chat(client: openai.OpenAI, model: str) -> None:
    asked = {"model": model, "messages": MESSAGES, "logprobs": True, "top_logprobs": 3, **SAMPLING}
    whole = client.chat.completions.create(**asked)
    with client.chat.completions.stream(**asked, stream_options={"include_usage": True}) as stream:
        streamed = stream.until_done().current_completion_snapshot
    for a, b in zip(whole.choices, streamed.choices, strict=True):
        assert (a.message.content, a.finish_reason) == (b.message.content, b.finish_reason)
        assert a.logprobs.content == b.logprobs.content
    assert whole.usage == streamed.usage
    again = [*MESSAGES, whole.choices[0].message, {"role": "user", "content": [{"type": "text", "text": "Why?"}]}]
    assert client.chat.completions.create(model=model, messages=again, max_completion_tokens=2).usage.completion_tokens


def check_completions(client: openai.OpenAI, model: str) -> None:
    asked = {"model": model, "prompt": ["What is the", "Which element"], "echo": True, **SAMPLING}
    whole = client.completions.create(**asked)
    streamed = [""] * len(whole.choices)
    for chunk in client.completions.create(**asked, stream=True):
        streamed[chunk.choices[0].index] += chunk.choices[0].text
    assert streamed == [choice.text for choice in whole.choices]
    assert streamed[3].startswith("Which element")


def check_refusals(client: openai.OpenAI) -> None:
    for asker, changes, expected in [
        (client.with_options(api_key="wrong"), {}, openai.AuthenticationError),
        (client, {"model": "gpt-4"}, openai.NotFoundError),
        (client, {"presence_penalty": 1}, openai.BadRequestError),
        (client, {"max_tokens": 30_000}, openai.BadRequestError),
        (client, {"user": "x" * 3_000_000}, openai.APIStatusError),
    ]:
        try:
            asker.chat.completions.create(**{"model": "locked", "messages": MESSAGES, **changes})
        except expected as error:
            print(error.status_code, error.code, error.body["message"])
        else:
            raise AssertionError(f"{changes} was not refused")


def main() -> None:
    client = openai.OpenAI(
        base_url=os.environ["LOCKBENCH_BASE_URL"],
        api_key=os.environ["LOCKBENCH_API_KEY"],
        max_retries=0,
        _strict_response_validation=True,
    )
    for model in client.models.list():
        assert client.models.retrieve(model.id).id == model.id
        check_chat(client, model.id)
        # The client's types have no place for the null that ends an unfinished chunk.
        check_completions(client.with_options(_extra_kwargs={"_strict_response_validation": False}), model.id)
        print(f"{model.id}: whole and streamed replies agree")
    check_refusals(client)


if __name__ == "__main__":
    main()
