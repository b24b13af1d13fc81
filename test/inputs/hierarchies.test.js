import { expect, test } from "vitest";
import { parseEdges, readEdgeSource } from "../../dist/graph/reading/read-edges.js";
import { hierarchy } from "../../dist/index.js";
import { scratch, umekomi } from "../support.js";
import { casesOf, input } from "./cases.js";

/** Each edge as "child<parent", in order of name. */
async function edgesIn(path, settings = {}) {
  const { names, pairs } = parseEdges(await readEdgeSource(path, { encoding: "utf-8" }), settings);
  return [...new Set(pairs.flatMap((node, at) => (at % 2 ? [] : `${names[node]}<${names[pairs[at + 1]]}`)))].sort();
}
const edgesOf = (text, settings) => edgesIn(scratch().file("edges", text), settings);

test.each(casesOf("edges").filter(({ file }) => file !== "into-new.txt"))(
  "$file: $what",
  async ({ file, edges, nodeCount }) => {
    if (edges) expect(await edgesIn(input(file))).toEqual(edges.map((edge) => edge.join("<")).sort());
    const { embedding } = await hierarchy(input(file));
    expect(embedding.size).toBe(nodeCount ?? new Set(edges.flat()).size);
  },
);

const HOME = ["Desk<Lamps", "Floor<Lamps", "Lamps<Home", "Rugs<Home"];
const ROWS = [
  [7, "Home", ""],
  [12, "Lamps", 7],
  [3, "Desk", 12],
  [40, "Rugs", 7],
  [5, "Floor", 12],
];
const ORDERS = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
];

test.each(["", "NULL", "None", "\\N", "NaN", "NA", "0", "-1", "0.0"])(
  "ids, names and parents are found in any order, with %j for no parent",
  async (none) => {
    for (const order of ORDERS) {
      for (const header of [
        [["id", "name", "parent_id"]],
        [["CategoryID", "Title", "ParentCategoryID"]],
        [["ID", "カテゴリ名", "親ID"]],
        [],
      ]) {
        for (const [delimiter, ending] of [
          [",", ""],
          ["\t", ".0"],
          [";", ""],
        ]) {
          const rows = [...header, ...ROWS.map(([id, name, parent]) => [id, name, parent ? parent + ending : none])];
          const text = rows.map((row) => order.map((at) => row[at]).join(delimiter)).join("\n");
          expect(await edgesOf(text), text).toEqual(HOME);
        }
      }
    }
  },
);

test.each([
  ["pandas' index", ",id,name,parent_id\n0,1,Home,\n1,2,Lamps,1.0\n2,3,Desk,2.0\n3,4,Rugs,1.0\n4,5,Floor,2.0\n"],
  [
    "more columns",
    'id,slug,name,description,parent_id,sort\n1,h,Home,,,1\n2,l,Lamps,"Light,\nand more",1,1\n3,d,Desk,x,2,1\n4,r,Rugs,y,1,2\n5,f,Floor,z,2,2\n',
  ],
  ["codes", "code,label,parent_code\nA,Home,\nA1,Lamps,A\nA11,Desk,A1\nA2,Rugs,A\nA12,Floor,A1\n"],
  [
    "a parent's id and name",
    "id,name,parent_id,parent_name\n2,Lamps,1,Home\n3,Desk,2,Lamps\n4,Rugs,1,Home\n5,Floor,2,Lamps\n",
  ],
  ["a row number beside names", "id,child,parent\n1,Lamps,Home\n2,Desk,Lamps\n3,Rugs,Home\n4,Floor,Lamps\n"],
  ["employees", "employee_id,name,manager_id\n1,Home,0\n2,Lamps,1\n3,Desk,2\n4,Rugs,1\n5,Floor,2\n"],
  ["an unknown heading beside parent", "taxon,parent\nLamps,Home\nDesk,Lamps\nRugs,Home\nFloor,Lamps\nHome,NULL\n"],
  ["a header that comes again", "child,parent\nLamps,Home\nDesk,Lamps\nchild,parent\nRugs,Home\nFloor,Lamps\n"],
  [
    "ids before paths, with a tab",
    "1\tHome\n2\tHome > Lamps\n3\tHome > Lamps > Desk\n4\tHome > Rugs\n5\tHome > Lamps > Floor\n",
  ],
  ["ids before the paths of leaves", "31 Home > Lamps > Desk\n4 Home > Rugs\n5 Home > Lamps > Floor\n"],
  ["counts in brackets", "Home > Lamps > Desk (1,200)\nHome > Rugs (7)\nHome > Lamps > Floor (3)\n"],
  ["counts after a space", "Home > Lamps 12\nHome > Lamps > Desk 5\nHome > Rugs 7\nHome > Lamps > Floor 3\n"],
  ["counts from uniq -c", "     12 Home > Lamps > Desk\n      7 Home > Rugs\n     12 Home > Lamps > Floor\n"],
  ["counts without a header", "Home > Lamps > Desk,5\nHome > Rugs,7\nHome > Lamps > Floor,3\n"],
  ["a heading over paths", "Category\nHome > Lamps > Desk\nHome > Rugs\nHome > Lamps > Floor\n"],
  [
    "products with their paths",
    "sku,name,category\nA1,Tall one,Home > Lamps > Floor\nA2,Red one,Home > Rugs\nA3,Small one,Home > Lamps > Desk\n",
  ],
  [
    "ids, parents and paths",
    "id,parent_id,path\n1,,Home\n2,1,Home > Lamps\n3,2,Home > Lamps > Desk\n4,1,Home > Rugs\n5,2,Home > Lamps > Floor\n",
  ],
  ["a Markdown fence", "```csv\nid,path\n1,Home > Lamps > Desk\n2,Home > Rugs\n3,Home > Lamps > Floor\n```\n"],
  [
    "psql's rules",
    " id | name  | parent_id \n----+-------+---\n  1 | Home  | \n  2 | Lamps | 1\n  3 | Desk  | 2\n  4 | Rugs  | 1\n  5 | Floor | 2\n(5 rows)\n",
  ],
  [
    "Markdown's rules",
    "| child | parent |\n|---:|:--|\n| Lamps | Home |\n| Desk | Lamps |\n| Rugs | Home |\n| Floor | Lamps |\n",
  ],
  [
    "padded ids and R's numbers",
    "id,name,parent_id\n001,Home,\n100000,Lamps,1.0\n003,Desk,1e+05\n004,Rugs,1.0\n005,Floor,1e+05\n",
  ],
  [
    "Shopify's ids",
    "gid://a/h   : Home\ngid://a/h-1 : Home >> Lamps >> Desk\ngid://a/h-2 : Home >> Rugs\ngid://a/h-3 : Home >> Lamps >> Floor\n",
  ],
  ["lineages", "Feature ID\tTaxon\nab\tHome; Lamps; Desk\ncd\tHome; Rugs\nef\tHome; Lamps; Floor\n"],
  ["indentation", "Home\n  - Lamps\n    - Desk\n    - Floor\n  - Rugs\n"],
  ["slashes", "/Home/Lamps/Desk\n/Home/Rugs/\n/Home/Lamps/Floor\n"],
  ["numbered levels", "id,Level 1,Level 2,Level 3,count\n1,Home,Lamps,Desk,4\n2,Home,Rugs,,1\n3,Home,Lamps,Floor,9\n"],
  ["levels in merged cells", "大分類,中分類,小分類\nHome,Lamps,Desk\n,,Floor\n,Rugs,\n"],
  ["levels from the leaf up", "Item,Subcategory,Category\nDesk,Lamps,Home\nFloor,Lamps,Home\n,Rugs,Home\n"],
  ["levels without a header", "1,Home,,\n2,Home,Lamps,\n3,Home,Lamps,Desk\n4,Home,Lamps,Floor\n5,Home,Rugs,\n"],
  ["categories at any depth", "category,subcategory\nHome,Lamps\nLamps,Desk\nHome,Rugs\nLamps,Floor\n"],
  [
    "networkx's attributes",
    "Lamps Home {'weight': 1, 'kind': 'is a'}\nDesk Lamps {}\nRugs Home {'weight': 2}\nFloor Lamps {}\n",
  ],
  [
    "OBO's other stanzas",
    '[Term]\nid: X:2\nname: Lamps\nis_a: X:1 {source="a"} ! old name\n\n[Term]\nid: X:1\nname: Home\n\n[Term]\nid: X:3\nname: Desk\nis_a: X:2\nrelationship: part_of X:4\n\n[Term]\nid: X:4\nname: Rugs\nis_a: X:1\n\n[Term]\nid: X:5\nname: Floor\nis_a: X:2\n\n[Term]\nid: X:6\nname: Gone\nis_a: X:2\nis_obsolete: true\n\n[Typedef]\nid: part_of\nis_a: overlaps\n',
  ],
])("a file with %s gives the plain edges", async (_, text) => {
  expect(await edgesOf(text)).toEqual(HOME);
  expect(await edgesOf(`\ufeff${text.replaceAll("\n", "\r\n")}\r\n`)).toEqual(HOME);
});

test.each([
  ["a root called 0", "1 0\n2 0\n3 1\n", ["1<0", "2<0", "3<1"]],
  ["a node with the id 0", "id,parent\n0,\n1,0\n2,1\n", ["1<0", "2<1"]],
  ["several parents in a cell", "id,name,parent_ids\n1,A,\n2,B,1\n3,C,1\n4,D,2|3\n", ["B<A", "C<A", "D<B", "D<C"]],
  ["weights between numbers", "2,1,1\n3,1,2\n4,2,1\n", ["2<1", "3<1", "4<2"]],
  ["a node called None", "child,parent\nNone,Answer\nNothing,None\n", ["None<Answer", "Nothing<None"]],
  ["versions", "child,parent\n1.1,1.0\n1.0,all\n", ["1.0<all", "1.1<1.0"]],
  [
    "numbers in names",
    "Phones > iPhone 12\nPhones > iPhone 13\nPhones > Pixel 8\n",
    ["Pixel 8<Phones", "iPhone 12<Phones", "iPhone 13<Phones"],
  ],
  ["a year as the root", "2024 - Plans > A\n2024 - Plans > B\n", ["A<2024 - Plans", "B<2024 - Plans"]],
  ["a comma in the root", "Food, Drink > Tea\nFood, Drink > Rice\n", ["Rice<Food, Drink", "Tea<Food, Drink"]],
  ["a first row of everyday headings", "employee,manager\nintern,employee\n", ["employee<manager", "intern<employee"]],
  [
    "names that repeat",
    "id,name,parent_id\n1,A,\n2,B,\n3,Other,1\n4,Other,2\n5,Other,2\n",
    ["A>Other<A", "B>Other<B", "Other (5)<B"],
  ],
  [
    "stray quotation marks among commas",
    'dog,mammal\n"hot dog,food\ncat,mammal\nsub 12",food\n"a, b",food\n',
    ['"hot dog<food', "a, b<food", "cat<mammal", "dog<mammal", 'sub 12"<food'],
  ],
])("%s is not taken for something else", async (_, text, edges) => {
  expect(await edgesOf(text)).toEqual(edges);
});

test.each([
  [
    "dog\tis-a\tmammal\ncat\tis-a\tmammal\n",
    /column 3.*`childColumn` or `parentColumn`/,
    { childColumn: "1", parentColumn: "3" },
    ["cat<mammal", "dog<mammal"],
  ],
  [
    "Category,Subcategory,Colour\nA,x,red\nA,y,red\nB,z,red\nB,w,red\n",
    /"Colour".*`levelColumns`/,
    { levelColumns: "category,subcategory" },
    ["w<B", "x<A", "y<A", "z<B"],
  ],
  [
    "Road > Route 66\nRoad > Highway 61\nRoad > Lane 2\n",
    /ends in a number.*`pathColumn: 1`/,
    { pathColumn: "1" },
    ["Highway 61<Road", "Lane 2<Road", "Route 66<Road"],
  ],
])("ambiguous file %# is refused, and the option that it names settles it", async (text, message, settings, edges) => {
  await expect(edgesOf(text)).rejects.toThrow(message);
  expect(await edgesOf(text, settings)).toEqual(edges);
});

test.each(["id,name\n1,Root\n2,Men\n", "New York USA {}\nTexas USA {}\nAustin Texas {}\n"])("%j is refused", (text) =>
  expect(edgesOf(text)).rejects.toThrow(/Cannot tell/),
);

test("options overrule the header", async () => {
  const text = "id,name,parent_id\n1,A,\n2,B,1\n";
  expect(await edgesOf(text, { nameColumn: "id" })).toEqual(["2<1"]);
  expect(await edgesOf("Teil,Ganzes\na,b\n", { header: "yes" })).toEqual(["a<b"]);
  expect(await edgesOf("child,parent\na,b\n", { header: "no" })).toEqual(["a<b", "child<parent"]);
  await expect(edgesOf(text, { parentColumn: "up" })).rejects.toThrow(/line 1.*no column "up"/);
});

test("with into, a name under another parent is another node, and one under the same parent is the same", async () => {
  const { embedding: old } = await hierarchy(input("into-old.txt"));
  const added = async (path, into = old) => (await hierarchy(path, { into })).embedding;
  const once = await added(input("into-new.txt"));
  expect(once.words.slice(old.size)).toEqual(["Garden>Tools>Accessories"]);
  const { file } = scratch();
  const twice = await added(file("more", "Garden > Tools > Accessories > Twine\nLamps > Accessories > Bulbs\n"), once);
  expect(twice.words.slice(once.size).sort()).toEqual(["Bulbs", "Twine"]);
  const table = await added(file("table", "id,name,parent_id\n1,Garden,\n2,Tools,1\n3,Desk,2\n"));
  expect(table.words.slice(old.size)).toEqual(["Garden>Tools>Desk"]);
});

test("the command says how it read the table, and shows the roots, the depth and a path", () => {
  const { stderr } = umekomi([
    "hierarchy",
    input("null-parent.csv"),
    "-o",
    scratch().file("h.safetensors"),
    "--epochs",
    "2",
  ]);
  expect(stderr).toMatch(
    /commas.*header on line 1\. Taking ids from "id"; names from "name"; parents from "parent_id"/,
  );
  expect(stderr).toMatch(/3 levels.*\n2 roots: "Garden", "Kitchen"\.\n.*"Garden" > "Tools" > "Rakes"/);
});
