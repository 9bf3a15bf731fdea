import{card as Ye,empty as Ke,html as F,label as Ve,number as Je,openToolForm as ie,readable as Qe,useRemote as ze}from"../greenroom.js";var Ze={enrolled:"",sent:"&draftStatus=sent",replied:"&outcome=replied",bounced:"&outcome=bounced",unsubscribed:"&outcome=unsubscribed"};async function W(e,t){let{campaigns:o,next_cursor:a}=await e.read("list_campaigns",t&&{cursor:t}),n=a?(await W(e,a)).campaigns:[];return{campaigns:[...o,...n]}}function re({workspace:e}){let[t,o]=ze(e,()=>Promise.all([W(e),e.read("get_campaign_results")])),n=F`<button class="primary" onClick=${()=>ie(e,"create_campaign",{title:"New campaign",action:"Create campaign"})}>New campaign</button>`;function r({id:l,...d},m){let{name:u,...s}=d,p=F`
      <button class="small" onClick=${()=>ie(e,"update_campaign",{title:"Edit campaign",fields:Object.keys(d),editing:d,fixed:{campaignId:l}})}>Edit</button>`,f=([g,$])=>F`
      <a href=${e.href(`influencers?campaignId=${l}${$}`)}>
        <b>${Je(m?.[g]??0)}</b><small>${Ve(g)}</small>
      </a>`;return Ye({title:u,actions:p},F`<div class="stack">
        <div class="campaign-results">${Object.entries(Ze).map(f)}</div>
        ${Qe(s)}
      </div>`)}function i([{campaigns:l},{results:d}]){let m=({id:u})=>d.find(s=>s.campaignId===u);return l.length?F`<div class="stack narrow">
      <div class="row lead">
        <p class="muted">A campaign's brief tells the agent what to write.</p>
        ${n}
      </div>
      ${l.map(u=>r(u,m(u)))}
    </div>`:Ke("send","No campaigns yet","A campaign's brief tells the agent what to write.",n)}return o??i(t)}import{badge as de,html as A,number as it,only as rt,readable as lt}from"../greenroom.js";import{confirmDanger as et,count as tt,html as J,openDialog as nt,Store as ot,toast as st,useStore as at}from"../greenroom.js";var le=(e,{id:t,notes:o},a,n)=>e.act("answer_check",{influencerId:t,notes:o,mayContact:a},n),ce=({handle:e,notes:t})=>J`<p class="option"><span><small>Notes on @${e}</small>${t}</span></p>`;function Q(e,t,o){let a=t.map(l=>({...l})),n=new ot,r=t.length>1?tt(t.length,"influencer"):`@${t[0].handle}`;async function i(){try{for(;a.length;a.shift())await le(e,a[0],!0,{wait:a.length===1})}catch(l){throw Object.assign(a[0],l.details),n.update({subject:JSON.stringify(a[0])}),l}st(`${r} may be contacted.`),o?.()}nt({title:`May ${r} be contacted?`,action:"Allow contact",deliberate:!0,watched:n,submit:i,body(){return at(n),J`${a.map(ce)}<p>Email that is already approved will be sent.</p>`}})}function T(e,t){if(!t.needs_check)return t.notes&&ce(t);let o=()=>et({title:`Do not contact @${t.handle}?`,text:"They are graded X, and nothing that is waiting for them is sent.",action:"Grade X",submit:()=>le(e,t,!1)});return J`<div class="notice warn stack check">
    <b>Nothing goes to @${t.handle} until someone answers this note.</b>
    <q>${t.notes??"The note has been removed."}</q>
    <div class="row">
      <button type="button" onClick=${()=>Q(e,[t])}>May be contacted</button>
      <button type="button" class="danger" onClick=${o}>Do not contact</button>
    </div>
  </div>`}var ct={model:"the model",template:"a template, not a model",agent:"the agent"},me={matches:({proposal_data:e})=>Array.isArray(e.variants)&&"influencer"in e,choices:()=>({variant:1}),keys:({proposal:e,choose:t})=>Object.fromEntries(e.proposal_data.variants.map((o,a)=>[a+1,()=>t({variant:a+1})])),preview:mt,editor({proposal:e,schema:t,choices:o}){let{variants:a,subject:n}=e.proposal_data,r=n===null?["text"]:["subject","text"];return{schema:{...rt(t,r),required:r},initial:{subject:n,text:a[o.variant-1]}}}},dt=({proposal_data:e,result:t})=>e.variants.indexOf(t?.text)+1;function mt({workspace:e,proposal:t,choices:o,choose:a}){let{influencer:n,campaign:r,to:i,subject:l,variants:d,grade:m,generator:u}=t.proposal_data,{from:s,signature:c,note:p,notes:f,held:g}=t.proposal_data,$=!!a&&n.needs_check,w=dt(t),_=t.status==="executed"?"Sent":"Approved",h=n.followers!==null&&`${it(n.followers)} followers`,b=[n.name,`@${n.handle}`,h,m&&`grade ${m}`],v=(k,y)=>A`<label class="option">
    ${a&&A`<input type="radio" name="variant" checked=${o.variant===y+1}
        onInput=${()=>a({variant:y+1})} />`}
    <span><small>Variant ${y+1} ${w===y+1&&de("sent",_)}</small>${k}</span>
  </label>`;return A`
    ${p&&A`<p class="notice warn">${p}</p>`}
    ${a&&g&&!$&&A`<p class="notice warn">${g}</p>`}
    ${T(e,{...n,notes:f,needs_check:$})}
    ${lt({to:b.filter(Boolean).join(" · "),by:i?`Email to ${i}`:"Instagram DM, which you send by hand",...s&&{from:s},campaign:r.name,...l&&{subject:l}})}
    <fieldset class="variants">
      <legend>Written by ${ct[u]}</legend>
      ${d.map(v)}
    </fieldset>
    ${c&&A`<p class="option"><span><small>Signature</small>${c}</span></p>`}
    ${t.result?.text&&!w&&A`<p class="option">
        <span><small>The reviewer's text ${de("sent",_)}</small>${t.result.text}</span>
      </p>`}`}import{confirmAction as $e,empty as Et,html as U,moment as It,toast as Ot}from"../greenroom.js";import{card as ut,count as pt,html as D,useEffect as ht,usePager as ft,useRemote as gt}from"../greenroom.js";var ue=({deliveries:e,held:t,next:o})=>!e.length&&!t&&!o;function I(e,t,{intro:o,none:a,actions:n}){let r=ft(),i=s=>e.read("list_deliveries",s),[l,d]=gt(e,i,{state:t,after:r.cursor});ht(()=>{r.cursor&&l&&ue(l)&&r.reset()},[l]);function m(s){let{influencerId:c,campaignId:p,handle:f,name:g,campaign:$,to:w,subject:_,text:h}=s,{error:b,obstacle:v,sender:k}=s,y=t!=="failed"&&(v??s.waiting),C=s.needs_check&&(t==="ready"?!s.block:!v),L={title:g?`${g} (@${f})`:`@${f}`,about:[$,w,k&&`from ${k}`].filter(Boolean).join(" · ")};return D`<div key="${c}/${p}">${ut(L,D`
      <div class="stack">
        ${b&&D`<p class="notice bad">${b}</p>`}
        ${y&&!C&&D`<p class="notice warn">${y}</p>`}
        ${t!=="sent"&&T(e,{...s,id:c})}
        <p class="option"><span>${_&&D`<small>${_}</small>`}${h}</span></p>
      </div>
      <footer>${n(s,{influencerId:c,campaignId:p})}</footer>`)}</div>`}function u({deliveries:s,held:c,held_back:p,next:f}){return ue(l)?[a,r.view(null)]:D`<div class="stack narrow">
      <p class="muted">${o}</p>
      ${s.map(m)}
      ${c>0&&D`<section class="stack" aria-label="Held back">
          <h2>Held back: ${pt(c,"message")}</h2>
          ${p.map(m)}
        </section>`}
      ${r.view(f)}
    </div>`}return d??u(l)}import{badge as q,closeDialogs as he,confirmAction as fe,html as O,moment as z,number as wt,openDialog as yt,readable as vt,useRemote as _t}from"../greenroom.js";import{only as $t,openAction as bt}from"../greenroom.js";var pe=["handle","name","email","followers","grade","category","bio","notes"];async function G(e,t){let{input:o}=await e.get("forms/add_influencer");for(let n of["handle","email"])o.properties[n].format="text";let a=n=>["update_influencer",{...n,influencerId:t.id,liftX:t.grade==="X"}];await bt(e,{title:t?`Edit @${t.handle}`:"Add an influencer",action:"Save",schema:$t(o,pe),initial:t,unchanged:t&&a(Object.fromEntries(pe.map(n=>[n,t[n]]))),call:n=>t?a(n.changes()):["add_influencer",n.values()]})}var ge={unsubscribed:"This address has unsubscribed",imported:"This address opted out in an imported list",graded:"This address belongs to someone graded X",bounced:"Mail to this address bounced"},kt={reply:["Reply","good"],auto_reply:["Automatic reply",null],bounce:["Bounce","bad"],unsubscribe:["Unsubscribed","bad"]};function Ct(e){return e?e.error?.code==="delivery_unknown"?q("pending","Outcome unknown"):e.error?.code==="cancelled"?q("cancelled"):q(e.status,e.captured?"Captured locally":void 0):q("none","No draft")}function St({channel:e,email:t,sender:o,sent_at:a,approved_at:n,error:r}){let i=e==="dm"?"Instagram DM":`Email to ${t}`,l=a?`sent ${z(a)}`:n&&`approved ${z(n)}`;return[i,o&&`from ${o.address}`,l,r?.error].filter(Boolean).join(" · ")}function N(e,{id:t,handle:o},a){function n(c){return he(),G(e,c)}function r({handle:c,grade:p}){he();let f=p==="X"?"They stay on the do-not-contact list.":"A later import could add them again. To prevent all contact, grade them X first.";return fe(e,"delete_influencer",{influencerId:t},{title:`Delete @${c}?`,intro:`Their details, drafts and replies are erased for good. ${f}`,action:"Delete",danger:!0,done:a})}let i=({email:c,suppressed:p})=>fe(e,"allow_address",{influencerId:t},{title:`Allow email to ${c}?`,intro:`${ge[p]}. Allow it only if they asked you to, or the fault is mended.`,action:"Allow email",danger:!0}),l=(c,p)=>e.act("enroll_influencer",{influencerId:t,campaignId:c,enrolled:p}),d=({campaignId:c,campaignName:p,enrolled:f,draft:g})=>O`<li>
    <div class="lines">
      <b>${p}</b>
      ${g&&O`<small>${St(g)}</small><small>${g.text}</small>`}
    </div>
    ${Ct(g)}
    <button type="button" class="small" onClick=${()=>l(c,!f)}>
      ${f?"Take out":"Enrol again"}
    </button>
  </li>`,m=({id:c,kind:p,sender:f,subject:g,text:$,received_at:w})=>O`
    <div class="option" key=${c}>
      <span>
        <small>${q(null,...kt[p])} ${f} · ${z(w)} · ${g}</small>
        ${$}
      </span>
    </div>`;function u(c){let{name:p,email:f,followers:g,grade:$,category:w,bio:_,enrollments:h,replies:b}=c;return O`
      ${c.suppressed&&O`<div class="notice warn row lead">
          <span>${ge[c.suppressed]}, so it gets no email.</span>
          ${$!=="X"&&O`<button type="button" class="small" onClick=${()=>i(c)}>Allow again</button>`}
        </div>`}
      ${T(e,c)}
      ${vt({name:p,email:f,followers:wt(g),grade:$,category:w,bio:_})}
      <div class="row">
        <button type="button" onClick=${()=>n(c)}>Edit</button>
        <button type="button" class="danger" onClick=${()=>r(c)}>Delete</button>
      </div>
      ${b.length>0&&O`<h3>Replies</h3>${b.map(m)}`}
      ${h.length>0&&O`<h3>Campaigns</h3><ul class="rows card sample">${h.map(d)}</ul>`}`}function s(){let c=()=>e.read("get_influencer",{influencerId:t}),[p,f]=_t(e,c);return f??u(p)}yt({title:`@${o}`,body:s})}var be="delivery_unknown",we=e=>`It was last approved at ${It(e)}. Look in your sent mail from then on.`;function ye({workspace:e}){function t(n,r){let{handle:i,error_code:l,approved_at:d}=n,{resend_to:m,resend_from:u}=n,s={...r,to:m,sender:u,approvedAt:d},c=()=>Ot(m?`The email to @${i} is queued again.`:`The DM to @${i} is under Ready to send again.`);return l!==be?e.act("resend_message",s).then(c):$e(e,"resend_message",s,{title:`Send it again, to ${m}?`,intro:`It may have reached @${i}. ${we(d)} Otherwise they could get it twice.`,action:"Send again",danger:!0,done:c})}function o({to:n,approved_at:r},i,l){let d={...i,happened:l,approvedAt:r};return $e(e,"resolve_message",d,{title:`Record the email to ${n} as ${l?"sent":"not sent"}?`,intro:`${we(r)} This cannot be changed later.`,action:l?"It was sent":"It was not sent"})}function a(n,r){let{influencerId:i,handle:l,error_code:d,resend_to:m,obstacle:u}=n,s=n.resend_from===n.sender?"":` from ${n.resend_from}`;return U`
      ${u&&U`<small>It cannot be sent again. ${u}</small>`}
      ${d===be&&U`<button onClick=${()=>o(n,r,!0)}>It was sent</button>
          <button onClick=${()=>o(n,r,!1)}>It was not sent</button>`}
      ${u?U`<button onClick=${()=>N(e,{id:i,handle:l})}>Open @${l}</button>`:U`<button class="wraps" onClick=${()=>t(n,r)}>
              ${m?`Send again to ${m}${s}`:"Move to Ready to send"}
            </button>`}`}return I(e,"failed",{intro:"Sending one again is logged as a new approval by you.",none:Et("check","No failed deliveries","An approved message that was cancelled or could not be sent appears here, with the reason."),actions:a})}import{badge as De,card as Qt,count as Te,empty as Ne,html as E,label as zt,labelled as te,number as Re,searchBox as Zt,select as M,table as en,tickBox as tn,useEffect as nn,useRemote as je,useSelection as on}from"../greenroom.js";import{count as ve,openForm as xt,toast as At}from"../greenroom.js";var Z=50;function _e(e,t,o){async function a(r){let[i,l]=[[...o.ids],r.values().campaign],d=0;for(;i.length;)try{let u={campaignId:l,influencerIds:i.slice(0,Z)};await e.act("enroll_influencer",u,{wait:i.length<=Z}),i.splice(0,Z)}catch(u){let s=i.indexOf(u.details?.influencerId);if(s<0)throw u;i.splice(s,1),d+=1}let m=d?` Left out ${ve(d,"influencer")} that had been deleted.`:"";At(`Enrolled in ${t[l]}.${m}`),o.clear()}let n=Object.keys(t);xt({title:`Enrol ${ve(o.ids.length,"influencer")}`,intro:!n.length&&"There is no campaign yet. Create one under Campaigns first.",action:"Enrol",schema:{properties:{campaign:{enum:n,names:t}},required:["campaign"]},submit:a})}import{useEffect as Dt,useState as Tt}from"../greenroom.js";var Nt=["search","tier","grade","needsCheck","category","campaignId","draftStatus","outcome","page"];function ke(e){let t=new URLSearchParams(location.hash.split("?")[1]),o=Object.fromEntries(Nt.map(n=>[n,t.get(n)??""])),a=Math.max(1,Number.parseInt(o.page,10)||1);return{...o,page:a,campaignId:t.get("campaignId")??e??""}}function Ce(e){let[t,o]=Tt(()=>ke(e));Dt(()=>{let n=()=>o(ke(e));return addEventListener("hashchange",n),()=>removeEventListener("hashchange",n)},[]);function a(n){let r={...t,page:1,...n};r.campaignId||Object.assign(r,{draftStatus:"",outcome:""});let i=Object.entries(r).filter(([d,m])=>d==="page"?m>1:m||d==="campaignId"&&e),l=i.length?`?${new URLSearchParams(i)}`:"";history.replaceState(null,"",location.hash.split("?")[0]+l),o(r)}return[t,a]}import{bar as Ht,count as Oe,html as V,loading as Wt,number as j,openDialog as Gt,Store as Yt,toast as Kt,useStore as Vt}from"../greenroom.js";import{count as B,html as S,label as Rt,labelled as Se,number as X,select as R,table as jt}from"../greenroom.js";var Mt=5,ee=500,Pt={"":"Detect the encoding","utf-8":"UTF-8","utf-16":"UTF-16",cp949:"Korean (CP949)",cp1252:"Western (CP1252)"},Ee={"":"Only wishes about contact",ignore:"Not imported",handle:"Instagram handle",link:"Profile URL",...Se(["name","first_name","last_name","email","followers","grade","category"]),...Se(["bio","notes","status","platform","needs_check"]),opt_out:"Do not contact",opt_in:"May be contacted"},Lt=["ignore","notes","status","opt_out","opt_in"],Ft={rows:{opt_out:"Do not contact them",people:"Ordinary people",ignore:"Leave out"},columns:{opt_out:"Yes means do not contact",opt_in:"Yes means may be contacted",notes:"Keep it as notes",ignore:"Do not import it"}},K=e=>e.questions.filter(({answer:t})=>!t).length,Ie=(e,t)=>[e.sheet?.questions.length>0&&qt(e,t),e.sheet&&!K(e.sheet)&&Ut(e.sheet),Bt(e,t),e.sheet?.rows.length>0&&Xt(e.sheet.rows)];function qt({sheet:e,choices:t},o){function a({text:r,choice:i,key:l,answers:d,answer:m}){let u=Object.fromEntries(d.map(c=>[c,Ft[i][c]])),s=c=>o({choices:{...t,[i]:{...t[i],[l]:c}}});return S`<div class="question" key="${i} ${l} ${r}">
      <span>${r}</span>
      ${R(r,m??"",{...!m&&{"":"Choose…"},...u},s)}
    </div>`}let n=K(e);return S`<div class="notice stack ${n?"warn":""}">
    <b>${n?`Answer ${B(n,"question")} before anything is imported`:"Your answers"}</b>
    ${e.questions.map(a)}
  </div>`}function Ut({source:e,rows:t,held:o,opt_outs:a,refused:n,warnings:r,layout:i}){let l=t.filter(p=>p.grade==="X").map(p=>`@${p.handle}`),d=new Set(o),m=t.filter(p=>d.has(p.handle)).map(p=>`@${p.handle}: ${p.notes??""}`),u=p=>p.map(({row:f,cause:g})=>`Row ${f}: ${g}`),s=a.length,c=[`Read as ${e}.`,i.sheets.length>1&&`The file has ${B(i.sheets.length,"sheet")}.`,s>0&&`${X(s)} more ${s>1?"addresses":"address"} opted out.`];return S`
    <div>
      <h3>${B(t.length,"row")} ready to import</h3>
      <p class="muted">${c.filter(Boolean).join(" ")}</p>
    </div>
    ${Y(l,`${X(l.length)} will be graded X, do not contact`)}
    ${Y(m,`${X(m.length)} will get nothing until their note has been answered`)}
    ${Y(u(n),`${B(n.length,"row")} will be left out`)}
    ${Y(u(r),`${B(r.length,"cell")} to check, in rows that will be imported`)}`}function Y(e,t){return e.length?S`<div class="notice warn row-notes">
    <b>${t}</b>
    <ul tabindex="0" aria-label=${t}>
      ${e.slice(0,ee).map(o=>S`<li>${o}</li>`)}
      ${e.length>ee&&S`<li>…and ${X(e.length-ee)} more.</li>`}
    </ul>
  </div>`:null}function Bt({layout:e,choices:t,encoding:o},a){let n=Object.fromEntries((e?.sheets??[]).map(s=>[s,s])),r=Array.from({length:Math.max(10,(e?.header_row??0)+1)},(s,c)=>c?`Titles in row ${c}`:"No row of titles"),i=()=>({...t,sheet:e.sheet,header_row:e.header_row}),l={"":"A list of people",...e?.sheets.length>1&&{sheet:"Do not contact anyone on this sheet"},file:"Do not contact anyone in this file"},d=t.opt_outs==="file"?"file":null;function m(s,c){let p=Object.entries(t.columns??{}).filter(([g,$])=>g!==s&&($!==c||Lt.includes(c))),f=Object.fromEntries(c?[...p,[s,c]]:p);return a({choices:{...i(),columns:f}})}let u=({letter:s,title:c,field:p,example:f})=>{let g=c||`Column ${s}`,{"":$,...w}=Ee,_=p&&!t.columns?.[s]?w:Ee;return S`<div key=${s}>
      <b>${g}</b>
      <small>${f||"Empty"}</small>
      ${R(`Read ${g} as`,p??"",_,h=>m(s,h))}
    </div>`};return S`
    <div class="row">
      ${R("Kind of list",t.opt_outs??"",l,s=>a({choices:{...t,opt_outs:s||null}}))}
      ${e?.sheets.length>1&&R("Sheet",e.sheet,n,s=>a({choices:{sheet:s,opt_outs:d}}))}
      ${e&&R("Header",e.header_row,r,s=>a({choices:{...i(),header_row:Number(s),columns:{},rows:{}}}))}
      ${!e?.sheet&&R("Encoding",o,Pt,s=>a({encoding:s}))}
    </div>
    ${e&&S`<div class="column-map">${e.columns.map(u)}</div>`}`}function Xt(e){let t=["handle","name","email","followers","grade","notes"].filter(n=>e.some(r=>n in r)),o=n=>r=>n==="followers"?X(r[n]):r[n],a=Object.fromEntries(t.map(n=>[Rt(n),o(n)]));return S`<div class="card sample">${jt(e.slice(0,Mt),a)}</div>`}var xe=4;function Jt({rows:e,opt_outs:t,chunk_rows:o}){let a=(i,l)=>Array.from({length:Math.ceil(i.length/l)},(d,m)=>i.slice(m*l,(m+1)*l)),n=i=>e.filter(l=>l.grade==="X"===i),r=[...a(n(!0),o/2),...a(n(!1),o)];return[...a(t,o).map(i=>({optOuts:i})),...r.map(i=>({rows:i}))]}function Ae(e){let t=Object.assign(new Yt,{file:null,encoding:"",choices:{}}),o=0;async function a(d){let m=++o;t.update({...d,sheet:null,problem:null,progress:null});let{file:u,encoding:s,choices:c}=t;if(!u)return;if(u.size>xe*2**20){let g=`The file is over ${xe} MB. Split it, or use greenroom influencers import.`;return t.update({problem:g})}let p=new URLSearchParams({encoding:s,name:u.name,choices:JSON.stringify(c)}),f=await e.request("POST",`sheets?${p}`,u).then(g=>({sheet:g,layout:g.layout}),({message:g,details:$})=>({problem:g,...$?.columns&&{layout:$}}));o===m&&t.update({...f,subject:m})}async function n({target:d}){let m=t.sheet?Jt(t.sheet):[];if(t.file&&!t.sheet&&!t.problem)throw new Error("The file is still being read. Look over the preview, then import it.");if(t.sheet&&K(t.sheet))throw new Error("Nothing was imported. Once each question is answered, press Import again.");if(!m.length)throw new Error("Choose a file that has at least one row to import.");let u={chunks:0,rows:0,created:0,updated:0,unchanged:0,kept:0,held:0},s=t.progress??u;for(t.update({progress:s});s.chunks<m.length&&d.isConnected;){let v=m[s.chunks],k=v===m.at(-1),y=await e.act("import_influencers",v,{wait:k});for(let C of["created","updated","unchanged"])s[C]+=y[C];s.kept+=y.kept_x.length,s.held+=y.needs_check.length,s.rows+=v.rows?.length??0,s.chunks+=1,t.update({progress:s})}let{rows:c,created:p,updated:f,unchanged:g,kept:$,held:w}=s,_=$?` ${j($)} stay graded X.`:"",h=w?` ${j(w)} held for a check.`:"",b=`${j(p)} new, ${j(f)} updated, ${j(g)} unchanged`;Kt(`Imported ${Oe(c,"row")}: ${b}.${_}${h}`)}let r=()=>V`
    <label class="field">
      <span>Spreadsheet</span>
      <input type="file" accept=".csv,.tsv,.txt,.xlsx"
        onChange=${({target:d})=>a({file:d.files[0],choices:{},layout:null})} />
      ${!t.file&&V`<small>
          CSV or XLSX with a column of handles. Rows are matched by handle, so importing twice is
          safe.
        </small>`}
    </label>`;function i(){let{file:d,sheet:m,problem:u,progress:s}=Vt(t);return s?V`<p role="status">
          ${j(s.rows)} of ${Oe(m.rows.length,"row")} imported.
        </p>
        ${Ht(s.rows/(m.rows.length||1))}`:[r(),u&&V`<p class="notice bad" role="alert">${u}</p>`,d&&!m&&!u&&Wt(),d&&Ie(t,a)]}Gt({...{title:"Import influencers",action:"Import",wide:!0,watched:t},submit:n,body:i})}var Me=25,sn={"":"Any tier",...te(["nano","micro","mid","macro","mega"])},an={"":"Any grade",...Object.fromEntries(["A++","A+","A","B","C","X"].map(e=>[e,e]))},rn={"":"Any draft",none:"No draft",...te(["pending","approved","sent","rejected","failed"])},ln={"":"Any outcome",...te(["replied","bounced","unsubscribed"])};function Pe({workspace:e,item:t}){let[[o,a],n]=[Ce(t),on()],{page:r,...i}=o,l=Object.fromEntries(Object.entries(i).filter(([,h])=>h)),[d,m]=je(e,()=>Promise.all([W(e),e.read("list_categories"),e.read("list_influencers",{needsCheck:!0,perPage:1})])),[u,s]=je(e,async h=>({...await e.read("list_influencers",h),page:h.page}),{...l,needsCheck:!!l.needsCheck,page:r,perPage:Me}),c=h=>b=>a({[h]:b}),p=Math.max(1,Math.ceil((u?.total??0)/Me));nn(()=>{u?.page===r&&r>p&&a({page:p})},[u]);async function f(){let h=[];do h.push(await e.read("export_influencers",{after:h.at(-1)?.next}));while(h.at(-1).next);let b=URL.createObjectURL(new Blob(h.map(v=>v.csv),{type:"text/csv"}));Object.assign(document.createElement("a"),{href:b,download:`${e.id}-influencers.csv`}).click(),URL.revokeObjectURL(b)}let g={Influencer:h=>E`<div class="person">
      ${tn(`Select @${h.handle}`,n,h.id)}
      <button class="lines" onClick=${()=>N(e,h,()=>n.remove(h.id))}>
        <b>@${h.handle}</b>
        <small>${[h.name,h.email].filter(Boolean).join(" · ")}</small>
        ${h.needs_check&&E`<small>${De("pending","Needs a check")} ${h.notes}</small>`}
      </button>
    </div>`,Followers:h=>Re(h.followers),Tier:h=>h.tier&&zt(h.tier),Grade:h=>h.grade==="X"?De("rejected","Do not contact"):h.grade,Category:h=>h.category};function $({influencers:h,total:b}){return b?E`${en(h,g)}
        <footer class="pager">
          <span class="muted">
            ${Te(b,"influencer")}${p>1&&`, page ${r} of ${Re(p)}`}
          </span>
          <button class="small" disabled=${r===1} onClick=${()=>a({page:r-1})}>
            Previous
          </button>
          <button class="small" disabled=${r>=p} onClick=${()=>a({page:r+1})}>
            Next
          </button>
        </footer>`:Object.keys(l).length?Ne("send","Nobody matches","Try a shorter search, or fewer filters."):Ne("send","No influencers yet","Import a spreadsheet, or let an agent add them.")}function w(h){let b=(C,L)=>E`<button class="small" onClick=${()=>a({needsCheck:L})}>${C}</button>`,v=({id:C})=>n.ids.length?n.has(C):o.needsCheck,k=u?.influencers.filter(C=>C.needs_check&&v(C)),y=()=>Q(e,k,n.clear);return!h&&!o.needsCheck?null:E`<div class="notice row lead ${h?"warn":""}">
      <span>
        ${h?`Nothing goes to ${Te(h,"influencer")} until someone answers a note.`:"Every note is answered."}
      </span>
      ${k?.length>0&&E`<button class="small" onClick=${y}>Allow contact with ${k.length}</button>`}
      ${o.needsCheck?b("Show everyone",""):b("Show them","yes")}
    </div>`}function _([{campaigns:h},{categories:b},v]){let k=Object.fromEntries(h.map(({id:H,name:Ge})=>[H,Ge])),y=[...b,o.category].filter(Boolean).map(H=>[H,H]),C=E`
      ${n.ids.length>0&&E`<button class="primary" onClick=${()=>_e(e,k,n)}>
          Enrol ${n.ids.length} in a campaign
        </button>`}
      <button onClick=${f}>Export</button>
      <button onClick=${()=>G(e)}>Add</button>
      <button class=${!n.ids.length&&"primary"} onClick=${()=>Ae(e)}>
        Import
      </button>`,L=Qt({title:"Influencers",about:"Tick people to enrol them in a campaign.",actions:C},E`
      <div class="row filters">
        ${Zt("Search by name, handle, email or URL",o.search,c("search"))}
        ${M("Tier",o.tier,sn,c("tier"))}
        ${M("Grade",o.grade,an,c("grade"))}
        ${M("Category",o.category,{"":"Any category",...Object.fromEntries(y)},c("category"))}
        ${M("Campaign",o.campaignId,{"":"Any campaign",...k},c("campaignId"))}
        ${o.campaignId&&M("Draft",o.draftStatus,rn,c("draftStatus"))}
        ${o.campaignId&&M("Outcome",o.outcome,ln,c("outcome"))}
      </div>
      ${s??$(u)}`);return E`<div class="stack">${w(v.total)}${L}</div>`}return m??_(d)}import{ago as cn,card as dn,confirmDanger as mn,empty as un,html as x,number as Le,only as pn,openForm as hn,readable as fn,SettingsCard as gn,useRemote as $n}from"../greenroom.js";var Fe={required:["address","host","password"],properties:{address:{format:"text",title:"Send from",maxLength:254},host:{},port:{type:"integer",description:"Empty means 587, or 465 for TLS."},security:{enum:["starttls","tls"]},username:{description:"Empty means the address."},password:{format:"password",title:"App password",maxLength:500,description:"It is stored encrypted and never shown."},testTo:{format:"text",title:"Send a test to",maxLength:254,description:"Optional."},imap:{type:"boolean",title:"Read replies and bounces",description:"Only answers to mail that was sent from here are stored. Nothing is marked read."},imapHost:{title:"IMAP server",description:"Empty means the same server."},imapPort:{type:"integer",title:"IMAP port",description:"Empty means 993."}}},ne={gmail:{name:"Gmail",fields:["address","password","testTo","imap"]},smtp:{name:"an SMTP server",fields:Object.keys(Fe.properties)},ses:{name:"Amazon SES",fields:["address","testTo"]}};function qe({workspace:e}){let[t,o]=$n(e,()=>Promise.all([e.read("get_mailbox"),e.get("forms/update_mailbox")])),a=d=>e.act("update_mailbox",Object.fromEntries(Object.entries(d).map(([m,u])=>[m,u??""])));function n(d,m){let{name:u,fields:s}=ne[d],c={...m,imap:!!m?.imapHost},p=s.filter(f=>(c[f]??null)!==null);hn({title:`Connect ${u}`,intro:`The connection is checked before anything is saved. ${m?"The sender name, signature and daily limit stay as they are. Email that was approved for this address does not go from another.":""}`,action:"Connect",schema:pn(Fe,s),initial:Object.fromEntries(p.map(f=>[f,c[f]])),submit:f=>e.send("PUT","mailbox",{provider:d,...f.values()})})}let r=([d,{name:m}])=>x`<button onClick=${()=>n(d)}>Connect ${m}</button>`,i=()=>mn({title:"Disconnect the mailbox?",text:"Queued email fails at its turn, unless this address is connected again by then. New drafts will be Instagram DMs.",action:"Disconnect",submit:()=>e.send("DELETE","mailbox")});function l([{mailbox:d,sentToday:m,inbox:u},s]){if(!d)return un("send","No mailbox is connected","Connect one to send approved drafts by email. Until then, every draft is an Instagram DM.",x`<div class="row">${Object.entries(ne).map(r)}</div>`);let{address:c,provider:p,host:f,port:g,captured:$,dailyLimit:w}=d;return x`<div class="stack narrow">
      ${dn({title:"Mailbox",actions:x`
            ${d.imapHost&&x`<button onClick=${()=>e.act("check_replies")}>Check for replies</button>`}
            <button onClick=${()=>n(p,d)}>
              ${f?"Change password or server":"Change address"}
            </button>
            <button class="danger" onClick=${i}>Disconnect</button>`},x`<div class="stack">
        ${$&&x`<p class="notice warn">
            This is a local run, so SES mail is captured and reaches nobody.
          </p>`}
        ${u?.error&&x`<p class="notice bad">Replies are not being read. ${u.error}</p>`}
        ${fn({from:c,through:f?`${f}:${g}`:ne[p].name,sentToday:`${Le(m)} of ${Le(w)}`,replies:d.imapHost?`From ${d.imapHost}, ${u?.checked_at?`read ${cn(u.checked_at)}`:"not read yet"}`:"Not read"})}
      </div>`)}
      <${gn} title="Sending" about="Mail past the daily limit waits for the next day, or until you raise the limit."
        schema=${s.input} values=${d} save=${a} />
    </div>`}return o??l(t)}import{confirmAction as bn,copy as wn,empty as yn,html as oe,toast as Ue}from"../greenroom.js";function Be({workspace:e}){async function t(i,l){await e.act("mark_dm_sent",l),Ue(`The DM to @${i} is marked as sent. You can undo that under Sent.`)}let o=({handle:i,block:l,obstacle:d},m)=>bn(e,"release_dm",{...m,block:l},{title:`Release the DM to @${i}?`,intro:`${d} Release it only if that was not their own wish, as with a manager's address. The address still gets no email.`,action:"Release",danger:!0});async function a({handle:i},l){await e.act("cancel_message",l),Ue(`The DM to @${i} is cancelled. You can bring it back under Failed.`)}let n=(i,l)=>oe`
    <button onClick=${()=>N(e,{id:l.influencerId,handle:i.handle})}>
      Open @${i.handle}
    </button>
    ${i.block&&oe`<button onClick=${()=>o(i,l)}>Release</button>`}
    <button onClick=${()=>a(i,l)}>Do not send</button>`,r=({handle:i,text:l,link:d},m)=>oe`
    <button onClick=${()=>wn(l)}>Copy text</button>
    <a class="button" href=${d} target="_blank" rel="noreferrer">Open conversation</a>
    <button class="primary" onClick=${()=>t(i,m)}>Mark as sent</button>`;return I(e,"ready",{intro:"Instagram does not let a business start a conversation through its API, so you send these yourself.",none:yn("send","Nothing to send","Instagram DMs that you approve in Review wait here for you to send them."),actions:(i,l)=>(i.obstacle?n:r)(i,l)})}import{badge as se,empty as vn,html as Xe,moment as _n,toast as kn}from"../greenroom.js";var Cn={replied:"good",bounced:"bad",unsubscribed:"bad"};function He({workspace:e}){async function t({handle:o},a){await e.act("unmark_dm_sent",a),kn(`The DM to @${o} is back under Ready to send.`)}return I(e,"sent",{intro:"Email that the mail server accepted, and DMs that you marked as sent.",none:vn("send","Nothing sent yet","Approve a draft in Review, and it appears here once it has gone out."),actions:(o,a)=>Xe`
      ${o.captured?se("pending","Captured locally, not delivered"):se("sent")}
      ${o.outcomes.map(n=>se(n,void 0,Cn[n]))}
      <small>${_n(o.sent_at)}</small>
      ${o.channel==="dm"&&Xe`<button class="small" onClick=${()=>t(o,a)}>Mark as not sent</button>`}`})}import{confirmAction as Sn,empty as En,html as ae,moment as In,toast as On,until as xn}from"../greenroom.js";function We({workspace:e}){async function t({handle:n},r){await e.act("send_message_now",r),On(`The email to @${n} is on its way.`)}let o=({handle:n,to:r},i)=>Sn(e,"cancel_message",i,{title:`Stop the email to @${n}?`,intro:`Nothing goes to ${r}. It moves to Failed, from where you can send it after all.`,action:"Do not send",danger:!0}),a=({next_try:n})=>n&&ae`<small>Next try: ${xn(n)>0?In(n):"now"}</small>`;return I(e,"queued",{intro:"Approved email that has not left yet. Send now also goes past the daily limit.",none:En("check","No email is waiting","Approved email waits here until it is sent."),actions:(n,r)=>ae`
      ${n.obstacle?ae`<small>If that is still so at its turn, it moves to Failed.</small>`:a(n)}
      <button onClick=${()=>o(n,r)}>Cancel</button>
      <button disabled=${!!(n.obstacle||n.needs_check)} onClick=${()=>t(n,r)}>Send now</button>`})}var P={section:"Outreach",icon:"send"},jo=[{...P,path:"influencers",title:"Influencers",view:Pe},{...P,path:"campaigns",title:"Campaigns",view:re},{...P,path:"ready",title:"Ready to send",view:Be},{...P,path:"waiting",title:"Waiting",view:We},{...P,path:"sent",title:"Sent",view:He},{...P,path:"failed",title:"Failed",view:ye},{section:"Settings",path:"mailbox",title:"Mailbox",view:qe}],Mo=[me];export{jo as pages,Mo as reviews};
