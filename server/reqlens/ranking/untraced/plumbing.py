"""Words that say how a program is built, not what it is for. No requirement need speak of them."""

from reqlens.ranking.terms import stems

_WORDS = """
    abstract accept accessor action adapt adapter add adjust advice annotation api app append
    application apply arg args argument array aspect assert async attribute await base basic bean
    begin bind binder boolean boot bootstrap buffer build builder byte cache calculator call
    callable callback cast chain char check class clear client clone close codec collect collection
    collector common comparator compare component composite compute config configuration configure
    configurer constant construct consumer contain container context controller convert converter
    copy core count create creation crud current custom customizer dao data debug decode decoder
    decorator default define definition delegate descriptor deserialize deserializer destroy detail
    determine dispatch dispatcher dispose double dto element empty encode encoder end engine ensure
    entity entry enum equal error escape event exception exec execute execution executor extract
    extractor facade factory fail failure fetch field filter find finder first fixture flag float
    flush format formatter from function general generator generic global guard handle handler hash
    helper hint holder home hook id immutable implementation index info init initial initialize
    initializer inject inner input instance integer interceptor interface internal invalid
    invocation invoke io item iterable iterator jdbc job jpa json key last lazy length lifecycle
    list listener load loader local log logger logging long lookup loop main make manager map mapper
    mapping marshal match matcher merge message meta metadata method mock model module mojo mutable
    mvc name native new next node noop normalize number object operation option optional output
    pageable param parameter parse parser path pattern payload perform pipeline plugin pool populate
    post pre predicate prefix prefs prepare print printer process processor prop properties property
    provide provider proxy put query queue raw read reader record ref reference reflect reflection
    registrar registry renderer repo repository request resolve resolver resource response rest
    result return run runnable runner runtime safe scheduler scope serialize serializer service
    servlet setting setup shutdown simple single singleton size source spi spring stack standard
    start startup state static status step stop store strategy stream string stub suffix supplier
    support sync task temp template test text thread throw throwable today toggle token tool total
    transform transformer tree try tuple type unknown unwrap update upsert util utility valid
    validate validation validator value variable visit visitor vo web worker wrap wrapper write
    writer
"""

# These may name what a user asks for, as in `bookTable`. Inside a program they name its workings.
WORKINGS = """
    activity animation area array backfill bar bit block body box bundle button cell channel checker
    child children chunk cleanup column command comparison condition connect connection content
    counter cursor deque dequeue dialog dir directory document domain dump duration edge enqueue
    envelope environment evaluate evaluator expression fault file form fragment frame graph grid
    group header heap idempotency identifier identity indent inspector interval jwt label layer
    layout level lexer line link lock machine maker marker matrix memory menu monitor navigation
    offset outbox packet page pair pane panel parent part phase pointer pojo position presenter
    publisher range region reply retry root row sanitizer scanner screen section segment selector
    sender sequence session slot snapshot socket span split splitter stage style subscriber summary
    symbol tab table target temporary timer tokenizer tracker transition unit uri url version view
    widget window
""".split()  # noqa: SIM905

PLUMBING_TERMS = frozenset(stems(_WORDS.split()))

# A type whose name ends so works on behalf of some feature.
SUPPORTING_ROLES = (
    "Adapter", "Advice", "Application", "Builder", "Config", "Configuration", "Context",
    "Converter", "Dao", "DAO", "Deserializer", "Dto", "DTO", "Entity", "Exception",
    "ExceptionHandler", "Factory", "Formatter", "Helper", "Loader", "Mapper", "Module",
    "Properties", "Repository", "Request", "Response", "Seeder", "Serializer", "Settings",
    "Specification", "State", "Util", "Utility", "Utils",
)  # fmt: skip
# One whose name ends so does what users ask for. Users themselves start the first kind.
STARTED_ROLES = (
    "Action", "Activity", "Command", "Controller", "Job", "Mojo", "Resource", "Servlet",
)  # fmt: skip
ACTING_ROLES = (*STARTED_ROLES, "CommandHandler", "QueryHandler", "Service", "UseCase")
# A package named so is a layer of all features, and no part of the product.
LAYERS = frozenset(
    stems("adapter api application controller domain handler resource rest service web".split())  # noqa: SIM905
)
