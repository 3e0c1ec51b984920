"""The usual research pipeline on LangGraph: plan, research in parallel, review, write, judge each sentence.

Prints one line of JSON for each run, with the milliseconds to the review gate and to the checked report.
"""

import argparse
import asyncio
import json
import operator
import time
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

import httpx
from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, Send, interrupt
from pydantic import BaseModel, SecretStr

Graph = CompiledStateGraph[Any, Any, Any, Any]


@dataclass
class Job:
    endpoint: str
    wiki: str
    question: str
    sub_questions: int
    follow_ups: int
    words: int
    critic: bool
    runs: int


class State(TypedDict, total=False):
    questions: list[str]
    notes: Annotated[list[str], operator.add]
    report: str
    supported: int


class Branch(TypedDict):
    question: str


class Plan(BaseModel):
    questions: list[str]


class Verdict(BaseModel):
    n: int
    verdict: str


class Verdicts(BaseModel):
    verdicts: list[Verdict]


class Critique(BaseModel):
    accept: bool
    changes: list[str]


def prompt(instruction: str, material: str) -> list[BaseMessage]:
    return [SystemMessage(instruction), HumanMessage(material)]


def build_researcher(model: ChatOpenAI, http: httpx.AsyncClient, wiki: str) -> Graph:
    async def query(**parameters: str) -> dict[str, Any]:
        response = await http.get(wiki, params={"action": "query", "format": "json", "formatversion": 2, **parameters})
        return dict(response.json()["query"])

    @tool
    async def wikipedia(terms: str) -> str:
        """Searches Wikipedia and returns the opening of the best article."""
        title = (await query(list="search", srsearch=terms))["search"][0]["title"]
        return str((await query(prop="extracts", exintro="1", explaintext="1", titles=title))["pages"][0]["extract"])

    model_with_tool = model.bind_tools([wikipedia])

    async def think(state: MessagesState) -> MessagesState:
        return {"messages": [await model_with_tool.ainvoke(state["messages"])]}

    graph = StateGraph(MessagesState)
    graph.add_node(think).add_node("tools", ToolNode([wikipedia]))
    graph.add_edge(START, "think").add_conditional_edges("think", tools_condition).add_edge("tools", "think")
    return graph.compile()


def build_pipeline(job: Job, http: httpx.AsyncClient) -> Graph:
    model = ChatOpenAI(model="baseline", base_url=job.endpoint, api_key=SecretStr("unused"), max_retries=0)
    researcher = build_researcher(model, http, job.wiki)
    planner, judge, critic = (model.with_structured_output(shape) for shape in (Plan, Verdicts, Critique))

    async def plan(state: State) -> State:
        reply = await planner.ainvoke(prompt(f"Plan {job.sub_questions} questions to research.", job.question))
        return {"questions": Plan.model_validate(reply).questions}

    async def research(state: Branch) -> State:
        messages = prompt("Research this, then write 100 words of notes.", state["question"])
        return {"notes": [(await researcher.ainvoke({"messages": messages}))["messages"][-1].text]}

    async def supervise(state: State) -> State:
        reply = await planner.ainvoke(prompt(f"Name {job.follow_ups} gaps in these notes.", "\n".join(state["notes"])))
        return {"questions": Plan.model_validate(reply).questions}

    async def review(state: State) -> State:
        interrupt(state["notes"])
        return {}

    async def write(state: State) -> State:
        reply = await model.ainvoke(prompt(f"Write {job.words} words on: {job.question}", "\n".join(state["notes"])))
        return {"report": reply.text}

    async def check(state: State) -> State:
        sentences = [f"#{n} {text}" for n, text in enumerate(state["report"].strip().split(". "), 1)]
        reply = await judge.ainvoke(prompt("Judge each sentence by the notes.", "\n".join(state["notes"] + sentences)))
        return {"supported": sum(each.verdict == "supported" for each in Verdicts.model_validate(reply).verdicts)}

    async def criticise(state: State) -> State:
        await critic.ainvoke(prompt("Criticise this report.", state["report"]))
        return {}

    def fan_out(state: State) -> list[Send]:
        return [Send("research", {"question": question}) for question in state["questions"]]

    def after_research(state: State) -> str:
        return "supervise" if len(state["notes"]) < job.sub_questions + job.follow_ups else "review"

    graph = StateGraph(State)
    graph.add_node(plan).add_node(research, input_schema=Branch).add_node(supervise)
    # A node with no work of its own, which waits for every researcher.
    graph.add_node("gather", lambda state: {})
    graph.add_sequence([review, write, check, criticise] if job.critic else [review, write, check])
    graph.add_edge(START, "plan").add_edge("research", "gather").add_conditional_edges("gather", after_research)
    graph.add_conditional_edges("plan", fan_out).add_conditional_edges("supervise", fan_out)
    return graph.compile(checkpointer=InMemorySaver())


async def main(job: Job) -> None:
    async with httpx.AsyncClient() as http:
        pipeline = build_pipeline(job, http)
        for run in range(job.runs):
            config: RunnableConfig = {"configurable": {"thread_id": run}}
            start = time.perf_counter()
            await pipeline.ainvoke({"notes": []}, config)
            gate = time.perf_counter()
            state = await pipeline.ainvoke(Command(resume="approve"), config)
            end = time.perf_counter()
            result = {"gate": (gate - start) * 1000, "done": (end - start) * 1000, "sentences": state["supported"]}
            print(json.dumps(result), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", type=json.loads, help="the fields of Job, as JSON")
    asyncio.run(main(Job(**parser.parse_args().job)))
