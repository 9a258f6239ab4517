"""The words of specifications in many languages. The rules that use them name no language.

Each constant is part of a regular expression. Those in the first half match text after `fold`.
"""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """Lower case without accents, which file names and hurried typing leave out."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.lower()))
    return unicodedata.normalize("NFC", bare)


def _any(phrases: str) -> str:
    """Phrases between commas. A space in one stands for any separator, or for none."""
    choices = (phrase.strip().replace(" ", "[-_ ]?") for phrase in phrases.split(","))
    return f"(?:{'|'.join(choices)})"


def _folded(phrases: str) -> str:
    return _any(fold(phrases))


REQUIREMENT = _folded("""
    requirements?, requisit[oi]s?, requerim[i]?entos?, anforderung(?:en)?, exigences?, vereisten?,
    eisen, wymagani[ae], požadav(?:ek|ky), требовани[еяй], вимог[аи], kravs?, vaatimu(?:s|kset),
    gereksinim(?:ler)?i?, követelmény(?:ek)?, cerinț[ae], yêu cầu, kebutuhan, 需求, 要件,
    要求(?:事項)?, 요구 사항
""")
STORY = _folded("""
    user stor(?:y|ies), h?i?e?st[oó]rias? d[eo] (?:usuario|utilizador)s?, storie? utente,
    récits? utilisateurs?, пользовательск(?:ая|ие) истори[яи], 用户故事, ユーザーストーリー,
    사용자 스토리
""")
USE_CASE = _folded("""
    use cases?, casos? de uso, cas d.?utilisation, cas[oi] d.?uso, anwendungsf[aä]e?lle?,
    przypad(?:ek|ki) użycia, вариант[ы]? использования, 用例, ユースケース, 유스 케이스
""")
# What a whole specification is called.
SPECIFICATION = _folded("""
    srs, syrs, frd, frs, brd, prd, urs, pflichtenheft, lastenheft, cahier des charges,
    kravspec\\w*, техническое задание, functional spec(?:ification)?s?, 機能仕様書?, 기능 명세서?
""")
FEATURES = _folded("""
    features, functionalit(?:y|ies), functions, capabilities, modules, módulos,
    funktionalität(?:en)?, stories, business rules, funcionalidades, regras de negócios?,
    reglas de negocio, fonctionnalités, besoins, \\w*funktionen,
    (?:muss|wunsch|kann|soll) kriterien, (?:must|should|could|nice to) haves?,
    funzionalità, функции, chức năng, 功能, 機能, 기능
""")
FUNCTION = _folded("fun[ckz], fonct, функц, 功能, 機能, 기능")
# What marks the main section of requirements, unlike "non-functional" or "long-term".
FUNCTIONAL = (
    "(?<!no[nt].)(?<!nao.)(?<!no.)(?<!non)(?<!nicht)(?<!nicht.)(?<![非비])(?<!не)"
    f"(?:{FUNCTION}|specific|spezifisch|especific|system features)"
)
# Headings over other requirements than functions.
QUALITIES = _folded("""
    .*constraints, performance, security, safety, usability, reliability, availability,
    scalability, maintainability, portability, supportability, (?:\\w+ )?quality attributes,
    .*(?:rahmen|rand)bedingungen, restricciones, restrições, contraintes, ограничения,
    \\w*约束\\w*, 制約\\w*, 제약 ?\\w*
""")
INTERFACES = _folded("interfa, schnittstelle, интерфейс, 接口, 界面, インターフェ, 인터페이스")
# Headings over background that are also what programs manage.
THINGS = _folded("""
    users?, roles, tasks, notes, history, issues, questions, timeline, approvals?, authors?, team,
    goals, tools, edge cases, tests, milestones, index, summary, contents?, testing,
    architecture, presentation, technolog\\w+, tech stack, data model, context, dependencies,
    grading, submission
""")
# What says nothing of the kind of requirements.
GENERAL = _folded("list of, list, detailed, software, system, product, user, 详细, 具体, 系统")
# The first heading after the cover.
OPENING = _folded("""
    (?:table of )?contents, introduction, abstract, inhaltsverzeichnis, einleitung, sumário,
    índice, introdução, introducción, содержание, введение, mục lục, 目录, 引言, 目次, 목차
""")
# Headings over what speaks of the document, the project or its words.
ABOUT = _folded("""
    introdu, einleitung, введение, 引言, 简介, はじめに, purpose, zweck, gloss, глосс, definitions,
    术语, 用語, 용어, conventions, checklist, guidelines
""")
# What leads up to the steps of one thing, and to its attributes.
FLOW = _folded(
    "flow, steps, process, scenario, ablauf, flu[xj]o, pas[s]?os, 流程, 步骤, 흐름, フロー"
)
ATTRIBUTES = _folded("""
    fields, attributes, columns, parameters, properties, felder, campos, atributos, champs, поля,
    字段, 表单, 項目, 필드
""")
# Headings over what only repeats requirements.
REPEATS = _folded("""
    (?:table of )?contents?, toc, index, (?:revision|version|change) (?:history|log), revisions,
    history, (?:\\w+ )?traceability(?: matrix| table)?, rtm, inhalt(?:sverzeichnis)?,
    (?:requirements? |test )?coverage(?: matrix| table)?,
    sumário, índice, indice, table des matières, sommaire, содержание, оглавление, mục lục,
    daftar isi, spis treści, histórico(?: de \\w+)?, historial(?: de \\w+)?,
    (?:matriz de )?(?:rastreabilidade|trazabilidad), (?:matrice de )?traçabilité, 目录, 目次,
    목차, 修订\\w*, 改訂履歴, 変更履歴
""")
# Headings over what explains requirements.
BACKGROUND = _folded("""
    introduction, purpose, scope, overview, background, context, abstract, summary, about,
    motivation, vision, glossary, definitions?, terminology, terms, acronyms, abbreviations,
    conventions, notation, (?:requirements?|normative) (?:language|notation), key words, legend,
    (?:normative |informative |non normative )?references, bibliography, audience, perspective,
    reading suggestions, stakeholders?, actors?, personas?, (?:user )?(?:roles|classes), users,
    user characteristics, key entities, clarifications, edge cases, notes?, notices?, copyright,
    copyright notice, licen[sc]e, acknowledge?ments, authors?, approvals?, sign off, conclusions?,
    status of this memo, problem statement, goals?, objectives?, task definition, tools,
    technolog\\w+(?: stack| used)?, tech stack, team(?: members)?, data (?:dictionary|model),
    [\\w\\s-]*(?:diagrams?|architecture|mock ups?), diagramas?.*, \\w*diagramme?,
    overall description, (?:document|version) (?:info\\w*|control), operating environment,
    supporting information, .*流图, .*转换图, er 图, 运行环境\\w*,
    \\w*用例图, 参考文献, einleitung, einführung, zweck.*, zielsetzung, aufgabenstellung,
    interessensgruppen, zusammenfassung, glossar, begriffe, referenzen, \\w*überblick,
    \\w*übersicht, ziele?, zielgruppen?, datenmodell,
    akteure, introdução, introducción, introduzione, propósito, objetivos?, escopo, alcance,
    visão geral, resumen, resumo, glossário, glosario, definições, definiciones, referências,
    atores, actores, glossaire, contexte, objectifs?, présentation, acteurs, inleiding, wstęp,
    wprowadzenie, słownik, введение, назначение, глоссарий, термины, giới thiệu, mục đích,
    phạm vi, pendahuluan, giriş, 引言,
    (?!功能)\\w*(?:简介|概述|背景|目的|目标|范围|架构|技术栈|选型),
    术语\\w*, 文档\\w*, \\w*角色\\w*, 整体描述, 总体描述, 参考资料, はじめに,
    .*概要, 用語(?:集|定義)?, .*(?:개요|소개|목적|배경|목표|범위|스택), 용어(?: 정[의리])?
""")
# Headings over things that are numbered like requirements, and are none.
OTHER_ITEMS = _folded("""
    risks?, hazards?, assumptions?, dependencies, abhängigkeiten,
    dependências, dépendances, (?:open )?(?:questions|issues|points|items),
    (?:design |architectur(?:e|al) )?decisions?(?: records| log)?, alternatives(?: considered)?,
    (?:acceptance )?test(?:s|ing| cases| plan| scenarios), tasks, milestones, timeline,
    next steps, .*checklist, quick guidelines, execution (?:flow|status),
    non requirements, (?:won.?t|will not) haves?,
    success metrics, definition of done, deliverables, grading, submission,
    evaluation criteria, entregables, entregáveis, livrables, abgabe,
    próximos pas[s]?os, risiken, annahmen, offene (?:fragen|punkte), testfälle,
    akzeptanztest(?:s|fälle), abgrenzungskriterien, riscos, riesgos, premissas, supuestos,
    casos de (?:teste|prueba),  risques, hypothèses,
    риски, допущения, \\w*风险, \\w*假设, \\w*测试(?:用例)?, 마일스톤,
    リスク, スケジュール, 前提条件, 対象外
""")
# What marks a heading over plans, wherever in it.
LATER = _folded("""
    \\bfuture\\b, not implemented, out of scope, non goals, roadmap, futur[oa]s?\\b, zukunft,
    ausblick, fuera de(?:l)? alcance, fora d[eo] escopo, 将来, 今後, スコープ外, マイルストーン,
    未来, 后续, 里程碑, 향후, 추후
""")
# Words that add nothing to such a heading.
FILLER = _folded("""
    of th(?:is|e) \\w+, d[eo]l? (?:documento|sistema|pro[jy]ec?to|produc?to), list of,
    appendix(?: \\w)?, project, product, document, system, general, executive, intended, the,
    this
""")
# What is counted in documents of every kind.
COUNTED = _folded("""
    chapter, section, part, step, phase, stage, sprint, iteration, release, version, week, day,
    figure, fig, table, page, appendix, annex, option, example, level, tier, task, test, case,
    scenario, flow, question, issue, milestone, module, epic, note, top, java, jdk, kapitel,
    schritt, capítulo, paso, passo, fase, etapa, étape, chapitre, figura, tabela, tabla, глава,
    第
""")
# The fields of a use case.
USE_CASE_FIELD = _folded("""
    (?:primary |main |participating )?actors?, (?:entry|exit) conditions?, steps,
    alternat(?:iv)?e flows?, triggers?, mss, extensions,
    pre conditions?, (?:main|basic|normal) (?:flow|success scenario),
    akteure?, vorbedingung(?:en)?, ac?tor(?:es)?, pré condiç(?:ão|ões), precondici[oó]n(?:es)?,
    fluxo principal, flujo principal, acteurs?, préconditions?, attor[ei], акт[её]ры?, 前置条件,
    参与者, 后置条件, 触发者, 事前条件, 事後条件, アクター, post conditions?
""")
CRITERIA = _folded("""
    acceptance(?: criteria| tests?)?, akzeptanzkriterien, crit[eé]rios de ac\\w+, 验收\\w*,
    critères d.acceptation, критерии при[её]мки, 受け入れ\\w*, 인수 (?:조건|기준)
""")
# The fields of any requirement, beside its text.
DETAIL_FIELD = _folded("""
    goal, priority, rationale, inputs?, outputs?, processing, exceptions?, notes?, flow,
    flow of events, event flow, story, user story, 输入, 输出, 入力, 出力
""")

# The names of columns and fields, without separators.
ID_NAME = _folded("""
    id, uid, identifier, identificador, identifiant, identificativo, kennung, código, code,
    codice, nummer, número, mã, kode, идентификатор, номер, код, 编号, 标识符?, 番号, 번호,
    식별자
""")
TITLE_NAME = _folded("""
    title, name, summary, subject, titel, bezeichnung, thema, título, nome, nombre, titre, nom,
    intitulé, titolo, naam, nazwa, tytuł, název, название, наименование, tên, nama, başlık, 名称,
    标题, 件名, タイトル, 機能名, 要件名, 제목, 이름, 기능명, 요구사항명
""")
TEXT_NAME = _folded("""
    description, details?, text, statement, beschreibung, wortlaut, descrição, descripción,
    descrizione, detalle, beschrijving, omschrijving, opis, popis, описание, mô tả, deskripsi,
    açıklama, 描述, 说明, 説明, 内容, 詳細, 설명, 내용
""")
# Columns that say who, when and how far. A change to them changes no requirement.
BOOKKEEPING_NAME = _folded("""
    owner, author, assignee, assigned(?: to)?, reporter, creator, responsible, reviewer, contact,
    (?:\\w+ )?by, developer, tester, members?, team, stakeholders?, source, dates?, created,
    updated, modified, due, version, revision, sprint, release, milestone, priority, estimate,
    effort, status, state, resolution, progress, labels?, tags?, url, verantwortlich(?:er)?,
    bearbeiter, autor, auteur, responsável, responsable, prioridade?, priorität, priorité, estado,
    fecha, datum, ответственный, автор, статус, приоритет, 负责人, 优先级, 状态, 担当者?, 優先度,
    담당자, 우선순위
""")

# The rest match text as it is written, in any letter case.
_SPACED_DUTY = _any("""
    shall, must, muss, müssen, darf nicht, dürfen nicht, soll, sollen, deve, devem, deverá,
    deverão, debe, deben, deberá, deberán, doit, doivent, devra, devront, devono, dovrà, moet,
    moeten, musi, muszą, musí, powin(?:ien|na|no|ny), долж(?:ен|на|но|ны), повин(?:ен|на|ні),
    skall, skal, ska, täytyy, trebuie, phải, harus, \\w+m[ae]l[ıi]dır, \\w+melidir
""")
DUTY = (
    rf"\b{_SPACED_DUTY}\b(?![- ]haves?\b(?! \w))"
    "|必须|必須と|应当|应该|应能|[应需](?:支持|提供|允许)|系统[应需]|不得"
    "|なければな[らり]|てはならない|ものとする"
    "|(?:する|できる|れる|ない)こと(?=[。\n]|$)|[해어여아]야 ?[한합함]"
)
# A duty where requirements are expected, and common talk elsewhere.
WISH = r"\b" + _any("""
    should, will, needs? to, ha(?:s|ve) to, is required to, (?:is|are) (?:able|allowed) to,
    can, may, sollten?, kann, können,
    poderá, podem?, podrán?, pueden?, permitirá, debería, peut, peuvent, devrait, может
""") + r"\b"  # fmt: skip
STORY_SENTENCE = (
    r"(?:as|como|als|en tant qu|come|jako|как|là|sebagai|eu,? como|yo,? como)\b[^.!?]{1,120}?\b"
    r"(?:(?:I|we)(?: want| need| can| would| should| wish| must| am able| expect|['’]d)|quero"
    r"|desejo|gostaria|preciso|quiero|deseo|necesito|möchte|will ich|wil ik|je (?:veux|souhaite"
    r"|peux|voudrais)|voglio|chcę|хочу|muốn|saya ingin)(?: to)?\b"
    r"|(?<![^\n])I (?:want|need|would like)(?: to)?\b"
    r"|作为[^。]{1,40}我(?:想要?|希望|需要)|[^。\n]{1,30}として[^。]{1,120}たい"
)
