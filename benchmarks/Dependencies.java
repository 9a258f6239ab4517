import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

/**
 * Asks the Java compiler what each method and field uses, and where it could be mutated.
 *
 * <p>Takes a file that lists the sources. Prints tab-separated lines: `member ID PATH FIRST LAST`,
 * `uses ID ID` and `site ID START END REPLACEMENT`. Libraries may be missing; calls that depend on
 * their types then stay unresolved.
 */
public class Dependencies extends TreePathScanner<Void, Element> {
    private static final Map<String, String> OPPOSITES = Map.of(
            "==", "!=", "!=", "==", "<", ">=", ">", "<=", "<=", ">", ">=", "<",
            "&&", "||", "||", "&&", "-", "+", "*", "+");
    private static final Map<Element, Integer> IDS = new HashMap<>();

    private final JavacTask task;
    private final Trees trees;
    private final CompilationUnitTree unit;
    private final String text;

    Dependencies(JavacTask task, CompilationUnitTree unit) throws Exception {
        this.task = task;
        this.trees = Trees.instance(task);
        this.unit = unit;
        this.text = unit.getSourceFile().getCharContent(true).toString();
    }

    public static void main(String[] arguments) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, null)
                .getJavaFileObjectsFromStrings(Files.readAllLines(Path.of(arguments[0])));
        var options = List.of("-proc:none", "-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW");
        var task = (JavacTask) compiler.getTask(null, null, diagnostic -> {}, options, null, files);
        var units = task.parse();
        task.analyze();
        for (CompilationUnitTree unit : units) {
            new Dependencies(task, unit).scan(unit, null);
        }
    }

    @Override
    public Void scan(Tree tree, Element member) {
        if (tree == null || getCurrentPath() == null) {
            return super.scan(tree, member);
        }
        TreePath path = new TreePath(getCurrentPath(), tree);
        boolean isMember = getCurrentPath().getLeaf() instanceof ClassTree
                && (tree instanceof MethodTree || tree instanceof VariableTree);
        if (member == null && isMember && end(tree) > 0 && trees.getElement(path) != null) {
            member = trees.getElement(path);
            LineMap lines = unit.getLineMap();
            print("member", id(member), unit.getSourceFile().getName(),
                    lines.getLineNumber(start(tree)), lines.getLineNumber(end(tree)));
            if (member instanceof ExecutableElement method) {
                printDispatch(method, ((TypeElement) method.getEnclosingElement()).asType());
            }
        } else if (member != null) {
            printUse(path, member);
            printSite(tree, member);
        }
        return super.scan(tree, member);
    }

    /** An abstract method uses the methods that implement it. */
    private void printDispatch(ExecutableElement method, TypeMirror type) {
        for (TypeMirror above : task.getTypes().directSupertypes(type)) {
            if (above.getKind() != TypeKind.DECLARED) {
                continue;
            }
            for (Element other : ((DeclaredType) above).asElement().getEnclosedElements()) {
                if (other instanceof ExecutableElement original
                        && original.getModifiers().contains(Modifier.ABSTRACT)
                        && task.getElements().overrides(
                                method, original, (TypeElement) method.getEnclosingElement())) {
                    print("uses", id(original), id(method));
                }
            }
            printDispatch(method, above);
        }
    }

    private void printUse(TreePath path, Element member) {
        Tree tree = path.getLeaf();
        if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree
                || tree instanceof NewClassTree || tree instanceof MemberReferenceTree) {
            Element used = trees.getElement(path);
            if (used != null && (used instanceof ExecutableElement || used.getKind().isField())) {
                print("uses", id(member), id(used));
            }
        }
    }

    private void printSite(Tree tree, Element member) {
        if (end(tree) <= start(tree)) {
            return;
        }
        if (tree instanceof BinaryTree binary && end(binary.getLeftOperand()) > 0) {
            int from = end(binary.getLeftOperand());
            int to = start(binary.getRightOperand());
            String opposite = OPPOSITES.get(text.substring(from, to).strip());
            if (opposite != null) {
                print("site", id(member), from, to, opposite);
            }
        } else if (tree instanceof LiteralTree literal) {
            Object value = literal.getValue();
            String other = value instanceof Boolean truth ? String.valueOf(!truth)
                    : value instanceof Integer number ? String.valueOf(number / 2 + 77)
                    : value instanceof String ? "\"mutant\"" : null;
            if (other != null && !other.equals(text.substring(start(tree), end(tree)))) {
                print("site", id(member), start(tree), end(tree), other);
            }
        }
    }

    private int start(Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(unit, tree);
    }

    private int end(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    private static int id(Element element) {
        return IDS.computeIfAbsent(element, unused -> IDS.size());
    }

    private static void print(Object... fields) {
        System.out.println(String.join("\t", Arrays.stream(fields).map(String::valueOf).toList()));
    }
}
