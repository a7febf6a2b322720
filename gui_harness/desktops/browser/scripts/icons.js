// Guesses at what a control with no words shows, from its classes, its sprite, its file or its ligature.

const STYLE_WORDS = new Set(("icon icons ico btn button svg img image alt o fill filled outline outlined solid regular " +
  "rounded sharp line bold light circle square lg sm xs md fw vertical horizontal v h material symbols").split(" "));
const MOST_HINTS = 6;
const LARGEST_ICON = 64;
const CLOSES = /(?:^|\s)(?:close|remove|delete|clear|times|xmark|x)\)$/;
const INPUT_HINTS = { search: "search", email: "email", tel: "phone", number: "number", date: "date", time: "time" };

// An icon font draws a word such as "more_vert" as one picture.
const isLigature = (element) => !element.firstElementChild && /^\s*[a-z][a-z\d_]+\s*$/.test(element.textContent) &&
  /icon|symbols/i.test(styleOf(element).fontFamily.split(",")[0]);

const fileIn = (address) => /^data:/.test(address) ? "" : address?.match(/([^/#?"]+?)(?:\.\w+)?(?:\?[^#]*)?(?:"\))?$/)?.[1];

function codeNamesOf(node) {
  const { backgroundImage, maskImage } = styleOf(node);
  const drawn = [backgroundImage, maskImage].filter((each) => /^url\("(?!data:)/.test(each));
  const files = [node.localName === "use" && node.href.baseVal, node.getAttribute("src"), ...drawn];
  const stated = ["data-icon", "icon", "data-testid", "data-feather", "data-lucide"].map((name) => node.getAttribute(name));
  const named = node.localName.includes("icon") && node.getAttribute("name");
  return [isLigature(node) && node.textContent, ...stated, named, ...files.filter(Boolean).map(fileIn), ...node.classList];
}

// Each is in brackets, which tells a guess from a name. Those of the picture come before those of its button.
function hintsOf(element) {
  if (element.localName === "input") return INPUT_HINTS[element.type] ? [`(${INPUT_HINTS[element.type]})`] : [];
  if (heightOf(boxOf(element)) > LARGEST_ICON || /[\p{L}\p{N}]{2}/u.test(contentText(element, { spoken: false }))) return [];
  const inner = [...queryDeep("*", element)].filter((node) => node.localName !== "path").slice(0, 5).reverse();
  const phrases = [...inner, element].flatMap(codeNamesOf).filter(Boolean).map((name) => {
    const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase().split(/[\s_-]+/);
    const telling = words.filter((word) => word && !STYLE_WORDS.has(word) && !/^\d+(?:px|dp)?$/.test(word));
    // The first word may be a library's name. Later digits belong to a generated class.
    if (telling.length > 1 && /\d[a-z]/.test(telling[0])) telling.shift();
    return telling.every((word) => /^[a-z]+\d?$/.test(word)) ? telling.join(" ").replace(/\d/g, "") : "";
  });
  return [...new Set(phrases.filter((phrase) => phrase.length > 2 || phrase === "x"))].slice(0, MOST_HINTS).map((each) => `(${each})`);
}

// A strip of tabs may be plain links, which only their classes call tabs.
function isCalledTab(element) {
  const isHigh = (each) => heightOf(boxOf(each)) > 2 * heightOf(boxOf(element)) + 16;
  const isCalled = (each) => [...each.classList].some((name) => /(?:^|[-_])tabs?$/i.test(name));
  const strip = [element, element.parentElement, element.parentElement?.parentElement].find((each) => each && isCalled(each));
  return Boolean(strip) && !isHigh(strip);
}

const isCross = (element) => /^[×✕✖xX]$/.test(contentText(element, { spoken: false })) || /^(close|dismiss)\b/i.test(givenName(element) || element.title) ||
  hintsOf(element).some((hint) => CLOSES.test(hint.replace("(", " ")));

// The cross at the end of a tag or a tab is a control inside a control.
function isInnerCross(element, host) {
  const box = boxOf(element);
  if (!isSizeable(box) || widthOf(box) > 32 || widthOf(boxOf(host)) < widthOf(box) + 16) return false;
  if (middleOf(box)[0] < middleOf(boxOf(host))[0] && !listening.has(element)) return false;
  const words = contentText(element, { spoken: false });
  return /^[×✕✖]$/.test(words) || (!words && (listening.has(element) || hintsOf(element).some((hint) => CLOSES.test(hint.replace("(", " ")))));
}
