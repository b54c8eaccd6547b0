/**
 * The words by which a skill says what it does, in the languages that most skills are written in. An undeclared skill
 * has nothing but its wording to show that. Each entry is the start of a word. `$` ends the word, and `_` is a space or
 * a hyphen.
 */

const UNSPACED_SCRIPT = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/**
 * Matches lower-case text. Case folding and Unicode classes would make the pattern several times slower to compile. iOS
 * before 16.4 has no lookbehind, so in a spaced script a match includes the preceding character, and group 1 is the cue.
 */
export function compileCues(list: string): RegExp {
  const letters = "a-z0-9à-ÿа-яёіїє";
  const stems = list.trim().split(/\s+/);
  const join = (isUnspaced: boolean) => stems.filter((stem) => UNSPACED_SCRIPT.test(stem) === isUnspaced).join("|");
  const spaced = join(false).replaceAll("_", "[ _-]?").replaceAll("$", `(?![${letters}])`);
  return new RegExp([`(?:^|[^${letters}])(${spaced})`, join(true)].filter(Boolean).join("|"), "g");
}

/** Compiles the patterns on the first call, so that a run of a declared skill pays nothing. */
let cues: ReturnType<typeof compileAllCues> | undefined;
export const getCues = () => (cues ??= compileAllCues());

const compileAllCues = () => ({
  /** An operation that returns the same text in another form. */
  rewrite: compileCues(`
    rewrit re-writ reword rephras paraphras proof_read copy_edit line_edit humani[sz] translat polish tighten shorten
    simplif(?:y|ies)$ de_slop un_slop slop$ anti_slop de_ai$ anti_ai$ ai_(?:tell|ism|sounding|writing|pattern|smell)
    (?:ai|machine)_(?:generated_(?:text|writing|prose)|writ) sounds?_(?:like|more|less|human)$
    (?:preserv|keep)[a-z]*_(?:the_)?(?:original_|author's_)?(?:meaning|voice) plain_(?:language|english)
    natural$(?!_language) (?:read|sound|flow)s?_naturally clear_writing style_guide house_style reformat writ(?:e|es)_(?:it|this|in|like)$ (?:more|less)_formal
    umschreib umformulier korrekturles lektor übersetz vermenschlich (?:leichte|einfache)r?_sprache
    réécri reformul tradu reescri reescrev riscri parafras herschrij vertaa?l przepis tłumacz
    перепи[сш] переформул очеловеч перев[ео]д вычит корректур канцелярит редактур переклад
    润色 潤色 潤飾 改写 改寫 重写 翻译 翻譯 校对 校對 降重 纠错 原意 去痕 人性化 说人话 ai_味 ai_腔 ai_痕迹 ai_写作 ai_生成
    推敲 校正 添削 翻訳 リライト 書き直 書き換 言い換 ai_臭 ai_っぽ 自然な 更自然 자연스 윤문 교정 번역 다듬 ai_티`),
  /** What a rewrite improves, and what feedback judges. */
  proseQuality: compileCues(`
    grammar spelling typos?$ punctuation concise wordy wordiness readability clarity rechtschreib grammati lesbarkeit
    orthograph grammaire ortogr gram[aá]tic орфограф граммати пунктуац читаемост 错别字 语病 誤字 読みやす 맞춤법 가독성`),
  /** An operation that is a rewrite only if its object is `prose`. */
  edit: compileCues(`
    edit(?!orial) revis(?:e|ing) improv fix correct remov refin clean strip convert transform turn$ make$ apply adapt format cut$ expand
    überarbeit verbesser korrigier entfern corrig corrij corregg amélior supprim mejor melhor optimi[sz] otimiz miglior elimin verbeter popraw
    редактир отредактир исправ улучш убира убер 修改 优化 優化 编辑 去除 消除 修正 直す 直し 整え 改善 除去 수정 고치 고쳐 제거`),
  prose: compileCues(`
    prose text[eoi]?[sn]?$ writing$ sentence paragraph passage selection wording draft copy$ tone$ voice$
    prosa borrador rascunho brouillon satz sätze absatz phrase frase párrafo tekst текст предложени абзац 文本 文字 文章 文稿 段落 句子 文体 文風 문장 문체 글을`),
  feedback: compileCues(`
    critiqu critic triage feedback review audit assess evaluat diagnos grad(?:e|es|er|ing)$ scor(?:e|es|ing)$ roast fact_check
    beta_read referee findings$ verdict vered[ic] befund hallazgo замечани 指摘 지적
    flags?$ validat verif stress_test challeng devil analy[sz] check(?:s|er)?$
    kritik bewert begutacht prüf überprüf rückmeld relect relis$ relire évalu revis(?:a|ar|ión|ão|or|ione)$ crític evalú
    evalua valida avali valut analis analiz beoordel recenz oceń рецензи критик оцен провер разбор отзыв ревью анализ аудит
    审稿 审阅 审查 审核 審查 審稿 评审 评估 評估 点评 评价 评分 反馈 诊断 检查 分析 レビュー 批評 評価 講評 査読 診断 フィードバック
    チェック 点検 리뷰 검토 평가 피드백 비평 진단 분석`),
  document: compileCues(`
    creat generat draft(?:s|ing)?$ writ(?:e|es|er)$ compos build produc(?:e|es|ing)$ design plan(?:s|ner|ning)?$ outlin
    brainstorm summar interview research explain extract teach tutor coach strateg report template continu[ei] ideas?$
    flashcard quiz canvas diagram role_play persona$ in_character simulat advi[cs] set_up action_items minutes$ insights?$
    erstell schreib verfass entw[iu]rf erzeug generier zusammenfass erklär rédig rédaction cré[ea] génér génèr écri résum crea genera
    reda[cç] redig escrib escrev cri(?:a|e|ar)$ ger(?:a|e|ar)$ elabor resum scriv schrijf napisz twórz
    созда напи[сш] пиш[еи] генер сгенер состав план конспект объясн створ
    生成 创建 设定 創建 撰写 撰寫 创作 創作 编写 起草 续写 制作 设计 规划 策划 大纲 总结 产出 纪要 摘要 提取 头脑风暴 作成 執筆 要約 企画 設計 議事録
    작성 생성 요약 기획 만들`),
  /** A task that starts with one of these names a new artifact, whatever the artifact is about. */
  creation: compileCues(
    `creat(?:e|es)$ generat(?:e|es)$ erstell erzeug crée génère crea$ genera$ cria$ gera$ созда 生成 创建`,
  ),
  /** Verbs for `propertyField`. Naming front matter is not enough: a skill about Markdown does that too. */
  fill: compileCues(`
    fill suggest add$ adds$ generat set$ sets$ updat propos assign infer extract complet populat auto ergänz vorschlag ajout
    sugi?er añad добав заполн предлож 生成 添加 补全 填 追加 提案 付け 추가 생성`),
  propertyField: compileCues(`
    front_matter tagg(?:er|ing) auto_tag tags$ (?:note|yaml|obsidian)(?:'s)?_(?:properties|metadata) aliases
    schlagw étiquettes etiquetas теги фронтматтер 标签 標籤 元数据 笔记属性 タグ フロントマター プロパティ 태그 프론트매터`),
  /** In a description: work on a repository, a service or the machine. */
  agentTask: compileCues(`
    cli$ apis?$ mcp$ sdk$ git$ github commit(?:s|ting)?$ pull_request prs?$ branch repo(?:s|sitor[a-z]*)?$ codebas worktree
    deploy backend frontend react$ endpoint sql$ cron$ webhook hotfix lint install scaffold debug bugs?$ bugfix tests?$ refactor implement code$ coding scripts?$ python node$ npm docker
    browser playwright scrap download upload sub_agent multi_agent agents$ software tdd$ dispatch orchestrat daemon server database terminal shell
    command execut automat pipeline sync fetch send launch push$ pdf$ docx$ xlsx$ pptx$ png$ audio transcrib pandoc ffmpeg mp[34]$
    dépôt déplo exécut código codigo ejecut desplieg despleg descarg ausführ quellcode testes$
    тест[ыо] скача репозитор коммит код[аеу]?$ скрипт деплой запус 代码 脚本 仓库 部署 调用 命令 下载 浏览器 自动化 安装 运行 接口 上传 抓取 测试
    コード スクリプト リポジトリ コミット 実行 実装 デプロイ テスト コマンド インストール 코드 스크립트 커밋 배포 실행 구현 테스트 설치 업로드 브랜치`),
  /** In a body: a tool that only an agent has. */
  agentTool: compileCues(`
    mcp$ mcp__ sub_agent web_fetch web_search todowrite orchestrator claude/skills claude_(?:skill_dir|plugin_root) tdd$ (?:task|bash|agent|read|write|edit|skill)_tool grep$ glob$ spawn dispatch
    git_(?:add|commit|diff|log|status|push|checkout|worktree|branch) gh_(?:pr|issue|api) commits?$ codebase repo(?:sitory)?$
    (?:npm|pnpm|pip3?|uv|brew|cargo|bun)_(?:install|run|add|test) npx$ python3$ curl$ pytest api_key test_suite
    run_(?:the_)?(?:tests?|command|script) exit_code stdout localhost working_directory
    サブエージェント 子代理 субагент 서브에이전트`),
});
