"""The routes that an overview lists: those that are served, with whole paths or a mark where a part is unknown."""

from support import write

SERVERS = {
    "express": (
        {
            "app.js": "const app = express();\nconst users = require('./users');\napp.use('/api', users);\n"
            "app.use('/v2/items', require('./items'));\napp.get('/health', (req, res) => res.end());\n"
            "// app.get('/old', old);\napp.get('env');\n",
            "users.js": "const router = express.Router();\nrouter.get('/users/:id', auth, ctl.show);\n"
            "module.exports = router;\n",
            "items.js": "const r = express.Router();\nr.route('/').get(list).post(create);\nmodule.exports = r;\n",
            "loose.js": "const router = express.Router();\nrouter.delete('/lost', drop);\n",
            "client.js": "const app = 1;\naxios.post('/api/users', body);\napi.get('/api/users', options);\n"
            "server.get('/status', { timeout: 1 });\n",
            "app.test.js": "const app = express();\napp.get('/only-in-test', handler);\n",
        },
        [
            "GET /health",
            "GET /v2/items → list",
            "POST /v2/items → create",
            "DELETE …/lost → drop",
            "GET /api/users/:id → ctl.show",
        ],
    ),
    "fastify": (
        {
            "main.js": "const app = Fastify();\napp.register(require('./pets'), { prefix: '/v1' });\n",
            "pets.js": "module.exports = async (app) => {\n  app.get('/pets', guard(list));\n};\n",
        },
        ["GET /v1/pets → guard(list)"],
    ),
    "phoenix": (
        {
            "router.ex": 'defmodule Web.Router do\n  use Web, :router\n  scope "/api", Web do\n'
            '    get "/users/:id", UserController, :show\n  end\nend\n'
        },
        ["GET /api/users/:id → UserController.show"],
    ),
    "fastapi": (
        {
            "main.py": "from fastapi import FastAPI\nimport items, users\napp = FastAPI()\n"
            "app.include_router(users.router, prefix='/v1')\napp.include_router(items.router, prefix=settings.API)\n",
            "users.py": "router = APIRouter(prefix='/users')\n\n@router.post('/{id}/ban')\ndef ban(id): ...\n\n"
            "@mock.patch('a.b')\ndef patched(): ...\n",
            "items.py": "router = APIRouter()\n\n@router.get('/items')\ndef items(): ...\n",
        },
        ["GET …/items → items", "POST /v1/users/{id}/ban → ban"],
    ),
    "flask": (
        {
            "app.py": "app = Flask(__name__)\nbp = Blueprint('a', __name__, url_prefix='/auth')\n"
            "app.register_blueprint(bp)\n\n@bp.route('/login', methods=['GET', 'POST'])\ndef login(): ...\n\n"
            "@app.route('/')\ndef home(): ...\n"
        },
        ["GET|POST /auth/login → login", "GET / → home"],
    ),
    "django": (
        {
            "settings.py": "DEBUG = False\n",
            "urls.py": "urlpatterns = [path('polls/', include('django.polls.urls'))]\n",
            "polls/urls.py": "urlpatterns = [\n    path('<int:pk>/', views.detail, name='detail'),\n]\n",
        },
        ["ANY /polls/<int:pk>/ → views.detail"],
    ),
    "go": (
        {
            "main.go": 'package main\n\nfunc main() {\n\tr := gin.Default()\n\tv1 := r.Group("/v1")\n'
            '\tv1.GET("/ping", ping)\n\tc := chi.NewRouter()\n\tc.Route("/books", func(c chi.Router) {\n'
            '\t\tc.Get("/{id}", h.book)\n\t})\n\thttp.HandleFunc("POST /hook", hook)\n'
            '\tclient.Post("/v1/ping", body)\n}\n\nfunc more(g *gin.RouterGroup) {\n\tg.PUT("/x", put)\n}\n'
        },
        ["GET /v1/ping → ping", "GET /books/{id} → h.book", "POST /hook → hook", "PUT …/x → put"],
    ),
    "spring": (
        {
            "Pets.java": '@RestController\n@RequestMapping("/pets")\nclass Pets {\n  @GetMapping("/{id}")\n'
            "  Pet one() { return null; }\n  @PostMapping\n  void add() {}\n}\n",
            "Remote.java": '@FeignClient("x")\ninterface Remote {\n  @GetMapping("/remote")\n  Pet get();\n}\n',
        },
        ["GET /pets/{id} → Pets.one", "POST /pets → Pets.add"],
    ),
    "aspnet": (
        {
            "Cars.cs": '[Route("api/[controller]")]\nclass CarsController {\n  [HttpGet("{id}")]\n'
            "  public Car One() { return null; }\n}\n"
        },
        ["GET /api/Cars/{id} → CarsController.One"],
    ),
    "ktor": (
        {
            "App.kt": "import io.ktor.server.routing.*\n\nfun Application.module() {\n    routing {\n"
            '        route("/a") {\n            get("/b") {\n                client.get("/c") {\n                }\n'
            "            }\n            post {\n            }\n        }\n    }\n}\n"
        },
        ["GET /a/b", "POST /a"],
    ),
    "rails": (
        {
            "config/routes.rb": "Rails.application.routes.draw do\n  namespace :admin do\n    resources :posts\n"
            "    get 'stats', to: 'stats#show'\n  end\nend\n"
        },
        ["RESOURCE /admin/posts", "GET /admin/stats → stats#show"],
    ),
    "rails_forms": (
        {
            "config/routes.rb": 'Rails.application.routes.draw do\n  root to: "home#index"\n'
            '  get "/a" => "home#a", :as => "a"\n  post "/b", format: "json"\n'
            '  match "/c" => "home#c",\n    :via => [:get, :post]\n'
            "  resources :hats, only: %i[index edit] do\n    member do\n      post :doff\n    end\n"
            '    collection do\n      get :all\n    end\n    get "new", on: :collection\n'
            '    post "delete"\n  end\nend\n'
        },
        [
            "GET / → home#index",
            "GET /a → home#a",
            "POST /b",
            "GET|POST /c → home#c",
            "RESOURCE(index,edit) /hats",
            "POST /hats/…/doff",
            "GET /hats/all",
            "GET /hats/new",
            "POST /hats/…/delete",
        ],
    ),
    "django_lists": (
        {
            "settings.py": "DEBUG = False\n",
            "urls.py": "api = [\n    path('checks/', checks),\n]\nurlpatterns = [\n    path('v1/', include(api)),\n"
            "    path('a/', include([\n        path('b/', b),\n    ])),\n    path('c/', c),\n]\n",
        },
        ["ANY /v1/checks/ → checks", "ANY /a/b/ → b", "ANY /c/ → c"],
    ),
    "aspnet_forms": (
        {
            "Cars.cs": '[Route("[controller]/[action]")]\nclass CarsController {\n  [HttpGet]\n'
            '  public Car OneAsync() { return null; }\n  [HttpGet("/top")]\n  public Car Top() { return null; }\n}\n',
            "Program.cs": 'app.MapPut("items", [Authorize(Roles = "a")] async () => 1);\napp.MapRazorPages();\n',
        },
        ["GET /Cars/One → CarsController.OneAsync", "GET /top → CarsController.Top", "PUT /items"],
    ),
    "next": (
        {
            "package.json": '{"dependencies": {"next": "13"}}',
            "app/(shop)/cart/[id]/page.tsx": "export default function Page() {}\n",
            "app/_old/page.tsx": "export default function Page() {}\n",
            "app/api/route.ts": "export async function POST() {}\n",
            "pages/index.tsx": "export default function Page() {}\n",
        },
        ["GET /cart/[id]", "POST /api", "GET /"],
    ),
    "unread": ({"src/routes/+server.ts": "export function GET() {}\n"}, []),
    "laravel": (
        {
            "routes/web.php": "<?php\nRoute::prefix('admin')->group(function () {\n"
            "    Route::get('/users', [UserController::class, 'index']);\n});\n",
            "routes/api.php": "<?php\nRoute::post('/login', 'Auth@login');\n",
        },
        ["POST …/login → Auth@login", "GET /admin/users → UserController@index"],
    ),
    "axum": (
        {
            "main.rs": 'fn main() {\n    let app = Router::new()\n        .nest("/api", api());\n}\n\n'
            'fn api() -> Router {\n    Router::new().route("/todos", get(list).post(add))\n}\n'
        },
        ["GET /api/todos → list", "POST /api/todos → add"],
    ),
}


def test_served_routes_have_their_prefixes_and_handlers(keyword_host, tmp_path):
    files = {f"{name}/{path}": text for name, (texts, _) in SERVERS.items() for path, text in texts.items()}
    keyword_host.index(root := write(tmp_path / "w", files))
    found = {
        name: [row["text"] for row in keyword_host.do("get_overview", root / name)["results"] if "route" in row]
        for name in SERVERS
    }
    assert found == {name: routes for name, (_, routes) in SERVERS.items()}
    assert "not every framework's are read" in str(keyword_host.do("get_overview", root / "unread")["notes"])
    assert "Razor Pages are not listed" in str(keyword_host.do("get_overview", root / "aspnet_forms")["notes"])


def test_a_route_below_a_secret_keeps_its_prefix(keyword_host, tmp_path):
    token = "ghp_" + "u8Kq2ZxT7vLm4NcR9bWd3YfH6sJa1PeG5oXi"
    inner = "".join(f'    get "/page{number}" => "pages#show"\n' for number in range(150))
    text = f'  namespace :admin, key: "{token}" do\n{inner}  end\n'
    outer = inner.replace("    ", "  ").replace("/page", "/top")
    text = f"Rails.application.routes.draw do\n{outer}{text}end\n"
    keyword_host.index(root := write(tmp_path / "w", {"config/routes.rb": text}))
    reply = keyword_host.do("get_overview", root, maxTokens=20_000)
    routes = {row["route"] for row in reply["results"] if "route" in row}
    assert {"/top0", "/admin/page149"} <= routes and token not in str(reply)
