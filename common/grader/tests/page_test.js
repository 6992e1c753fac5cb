// Uses the page as an instructor would; see common/report/tests/browser.sh. The class is sample_class.cpp's.
const column = (index) => shown("tbody tr").map((row) => row.cells[index].textContent);
const ids = () => shown("tbody tr").map((row) => row.querySelector("small").textContent);
const grounds = ["body", "#notices"].map((selector) => getComputedStyle(one(selector)).backgroundColor);
const isLegible = (element) => grounds.every((ground) => contrast(getComputedStyle(element).color, ground) >= 4.5);

expect("the colours follow the system", luminance(grounds[0]) > 0.5 ? "light" : "dark", scheme);
expect("all text has contrast", all("body *").every(isLegible));
expect("nothing is loaded or linked from elsewhere", all("[src], link, a:not([href^='#'])").length, 0);
expect("every link has its target", all("a").every((link) => one(link.hash) !== null));
expect("markup in a title stays text", document.title, "Homework <1>");
expect("markup in a name stays text", column(0)[4].includes("<img src=x onerror="));
expect("the class is shown first, alone", shown("#class, .student").map((part) => part.id), "class");
expect("the class fits the window", fits());
expect("not judged is no number", column(1), "12,2,not judged,10,1,0,6");

const byScore = all("thead button")[1];
byScore.click();
expect("scores sort as numbers", column(1), "0,1,2,6,10,12,not judged");
byScore.click();
expect("and the other way", column(1), "12,10,6,2,1,0,not judged");

one("input").value = "etud";
one("input").dispatchEvent(new Event("input"));
expect("a search minds neither case nor accents", ids(), "1002");
all("[data-exercise='2']").find((link) => link.textContent === "Data race").click();
expect("a mistake leads to who made it", ids(), "1006");
one("#filters button").click();
expect("all come back", ids().length, 7);

one("#r6 td a").click();
expect("a mark leads to its student, alone", shown("#class, .student").map((part) => part.id), "s6");
expect("and to its verdict", one(":target").textContent.includes("Thread 1 went astray."));
expect("the verdicts fit the window", fits());
one("#s6 nav a").click();
expect("there is a way back", shown("#class, .student").map((part) => part.id), "class");
